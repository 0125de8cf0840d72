#include "host/tracing/Place.h"

#include "host/tracing/Report.h"

#include <cstdio>
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <filesystem>
#include <link.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ompspirv::profile {
namespace {

const link_map *libraryAt(const void *address) {
  Dl_info ignored;
  void *library = nullptr;
  dladdr1(address, &ignored, &library, RTLD_DL_LINKMAP);
  return static_cast<const link_map *>(library);
}

/// A line for the call, and one for each call that its function was inlined at.
std::string lookUpLines(std::string file, Address offset) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    return {};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::array<std::string, 4> words{"addr2line", "-ie", std::move(file), hexadecimal(offset)};
  const std::array<char *, 5> command{words[0].data(), words[1].data(), words[2].data(),
                                      words[3].data(), nullptr};
  pid_t child = 0;
  const bool runs =
      posix_spawnp(&child, command[0], &actions, nullptr, command.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string lines;
  std::array<char, BUFSIZ> buffer{};
  for (ssize_t size = 0; (size = read(ends[0], buffer.data(), buffer.size())) > 0;)
    lines.append(buffer.data(), size);
  close(ends[0]);
  if (runs)
    waitpid(child, nullptr, 0);
  return lines;
}

} // namespace

Place Place::ofCaller() {
  std::array<void *, 24> frames{};
  const link_map *own = libraryAt(&infoBits);
  for (void *frame : std::span(frames).first(backtrace(frames.data(), frames.size())))
    if (const link_map *library = libraryAt(frame); library != own && library != nullptr) {
      std::error_code unknown;
      return {*library->l_name != '\0' ? library->l_name
                                       : std::filesystem::read_symlink("/proc/self/exe", unknown),
              addressOf(frame) - 1 - library->l_addr};
    }
  return {"an unknown place"};
}

std::string Place::describe() const {
  if (offset == 0)
    return text;
  std::istringstream lines(lookUpLines(text, offset));
  for (std::string line; std::getline(lines, line);) {
    line = line.substr(0, line.find(" (discriminator"));
    if (!line.starts_with("??") && !line.ends_with(":?") && !line.ends_with(":0") &&
        line.find("include/hip/") == std::string::npos)
      return line.substr(line.rfind('/') + 1);
  }
  return concat(text.substr(text.rfind('/') + 1), '+', hexadecimal(offset), " (-g gives its line)");
}

} // namespace ompspirv::profile
