// spirv-prebuild BACKEND DEVICE-UID CACHE-FOLDER THREADS
//
// Builds kernels into the cache for a running program; see Prebuilder.h. It ends with that
// program, or once it has had nothing to do for a while.
#include "common/Settings.h"
#include "core/Plugin.h"
#include "kernels/KernelBuilder.h"
#include "os/HostState.h"
#include "os/UserFolders.h"
#include "prebuild/Agenda.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <thread>

using namespace ompspirv;

namespace {

constexpr int idleMilliseconds = 2000;

std::span<const char> imageBytes() {
  const auto size = static_cast<size_t>(lseek(Prebuilder::imageDescriptor, 0, SEEK_END));
  void *bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, Prebuilder::imageDescriptor, 0);
  if (bytes == MAP_FAILED)
    throw Error("there is no image");
  return {static_cast<const char *>(bytes), size};
}

Device &openDevice(std::string_view uid) {
  Plugin &plugin = Plugin::get();
  int32_t number = 0;
  while (plugin.info(number).uid != uid)
    ++number;
  return plugin.device(number);
}

[[noreturn]] void build(Device &device, const Image &image, Agenda &agenda) {
  for (;;) {
    try {
      const Agenda::Job job = agenda.take();
      putInCache(device, image, image.manifest().kernels[job.kernel], job.fixed);
    } catch (const Error &) { // NOLINT(bugprone-empty-catch): the program will meet it, if ever.
    }
    agenda.noteDone();
  }
}

/// Returns when it is time to end.
void serve(const char *uid, unsigned threads) {
  // Never destroyed, since threads use them to the end.
  const Image &image = *new Image(imageBytes());
  Agenda &agenda = *new Agenda(image.manifest().kernels.size(), 2 * threads);
  std::thread([&, uid, threads] {
    try {
      Device &device = openDevice(uid);
      // One section for all threads, since there is no program here to shield from them.
      const DriverSection section;
      for (unsigned started = 1; started < threads; ++started)
        std::thread(build, std::ref(device), std::cref(image), std::ref(agenda)).detach();
      build(device, image, agenda);
    } catch (const std::exception &) {
      agenda.abandon();
    }
  }).detach();

  for (pollfd program{Prebuilder::socketDescriptor, POLLIN, 0};;) {
    Prebuilder::Message message;
    if (poll(&program, 1, idleMilliseconds) == 0) {
      if (agenda.isIdle())
        return;
    } else if (recv(program.fd, &message, sizeof message, 0) <= 0) {
      return;
    } else if (message.fixedCount == 0) {
      agenda.noteNeeded(message.kernel);
    } else {
      agenda.order(
          {message.kernel, {message.fixed.begin(), message.fixed.begin() + message.fixedCount}});
    }
  }
}

/// glibc has `closefrom` only from 2.34 on.
void closeAbove(int lastKept) {
  std::error_code absent;
  const std::vector<std::filesystem::path> open(
      std::filesystem::directory_iterator("/proc/self/fd", absent), {});
  for (const std::filesystem::path &entry : open)
    if (const int descriptor = std::stoi(entry.filename()); descriptor > lastKept)
      close(descriptor);
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 5) {
    (void)std::fputs("omp-spirv: only the plugin runs spirv-prebuild\n", stderr);
    return 2;
  }
  if (fork() != 0 || setsid() < 0)
    return 0;
  // A pipe of the program's must not stay open here, nor the socket in a translator.
  closeAbove(Prebuilder::socketDescriptor);
  fcntl(Prebuilder::socketDescriptor, F_SETFD, FD_CLOEXEC);
  std::ignore = nice(5);
  std::string folder = temporaryFolder() + "/omp-spirv-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr)
    return 1;
  setenv("TMPDIR", folder.c_str(), 1);
  setenv(settings::plugin.name, argv[1], 1);
  setenv(settings::cacheDirectory.name, argv[3], 1);
  try {
    serve(argv[2], std::stoul(argv[4]));
  } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): nobody is listening.
  }

  // Translators may be at work. They end first, so that their files can be removed.
  (void)std::signal(SIGTERM, [](int) {});
  kill(0, SIGTERM);
  for (std::error_code busy;
       std::filesystem::remove_all(folder, busy),
       busy == std::errc::directory_not_empty || busy == std::errc::no_such_file_or_directory;) {
  }
  kill(0, SIGKILL);
}
