#include "kernels/Prebuilder.h"

#include "os/ChildProcess.h"
#include "os/HostState.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <utility>

namespace ompspirv {
namespace {

/// The program takes as long to start a driver as this process takes to build a few kernels.
constexpr size_t fewestKernels = 8;
/// Each compiler takes some hundred megabytes.
constexpr uint64_t mostThreads = 32;

/// None unless there are two.
uint64_t idleCores() {
  double average = 0;
  int64_t running = 1; // This thread is one of them.
  std::ifstream("/proc/loadavg") >> average >> average >> average >> running;
  const int64_t idle =
      std::min<int64_t>(processCores() - 1, sysconf(_SC_NPROCESSORS_ONLN) - running);
  return idle < 2 ? 0 : std::min<uint64_t>(idle, mostThreads);
}

} // namespace

void Prebuilder::startFor(const Image &image, std::span<const char> bytes, const Kernel &kernel) {
  const std::scoped_lock lock(mutex);
  if (send(image, kernel) || !isEnabled() || image.manifest().kernels.size() < fewestKernels)
    return;
  start(image, bytes);
  send(image, kernel);
}

bool Prebuilder::orderVersion(const Image &image, std::span<const char> bytes, const Kernel &kernel,
                              std::span<const FixedParameter> fixed) {
  const std::scoped_lock lock(mutex);
  if (send(image, kernel, fixed))
    return &image == served;
  start(image, bytes);
  return send(image, kernel, fixed);
}

void Prebuilder::start(const Image &image, std::span<const char> bytes) {
  const uint64_t count = threads ? *threads : idleCores();
  std::array<int, 2> ends{};
  if (count == 0 || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return;
  socket = ends[0];
  served = &image;
  const int copy = memfd_create("omp-spirv image", MFD_CLOEXEC);
  if (write(copy, bytes.data(), bytes.size()) == std::ssize(bytes)) {
    try {
      // It goes on in a child of its own, so that this process has none that `wait` could meet.
      runChild(
          {ownProgram("spirv-prebuild"), info.backend, info.uid, cache.folder(), concat(count)},
          "/dev/null", {copy, ends[1]});
    } catch (const Error &) { // NOLINT(bugprone-empty-catch): it need not be installed.
    }
  }
  close(copy);
  close(ends[1]);
}

void Prebuilder::noteUse(const Image &image, const Kernel &kernel) {
  const std::scoped_lock lock(mutex);
  if (&image == served)
    send(image, kernel);
}

bool Prebuilder::send(const Image &image, const Kernel &kernel,
                      std::span<const FixedParameter> fixed) {
  if (socket < 0)
    return false;
  // One image at a time has the idle cores.
  Message message;
  message.kernel = &image == served ? &kernel - image.manifest().kernels.data() : UINT32_MAX;
  message.fixedCount = fixed.size();
  std::ranges::copy(fixed, message.fixed.begin());
  const size_t size = offsetof(Message, fixed) + fixed.size_bytes();
  if (::send(socket, &message, size, MSG_NOSIGNAL | MSG_DONTWAIT) < 0 && errno != EAGAIN)
    disconnect();
  return socket >= 0;
}

void Prebuilder::stop() {
  constexpr int patienceMilliseconds = 2000;
  const std::scoped_lock lock(mutex);
  if (socket < 0)
    return;
  shutdown(socket, SHUT_WR);
  pollfd end{socket, POLLIN, 0};
  poll(&end, 1, patienceMilliseconds);
  disconnect();
}

void Prebuilder::disconnect() {
  close(std::exchange(socket, -1));
  served = nullptr;
}

} // namespace ompspirv
