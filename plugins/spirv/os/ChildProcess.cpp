#include "os/ChildProcess.h"

#include "common/Error.h"
#include "os/SharedLibrary.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

namespace ompspirv {
namespace {

void passOn(const std::vector<int> &descriptors, posix_spawn_file_actions_t &files) {
  if (descriptors.empty())
    return;
  // By way of higher numbers, since one may have the number that another is to get.
  constexpr int first = STDERR_FILENO + 1;
  const int count = static_cast<int>(descriptors.size());
  const int spare = std::ranges::max(descriptors) + first + count;
  for (int index = 0; index < count; ++index)
    posix_spawn_file_actions_adddup2(&files, descriptors[index], spare + index);
  for (int index = 0; index < count; ++index)
    posix_spawn_file_actions_adddup2(&files, spare + index, first + index);
}

} // namespace

std::string ownProgram(const char *name) {
  const std::filesystem::path plugin = fileContaining(reinterpret_cast<void *>(&ownProgram));
  // scripts/bundle-runtime has programs load the plugin through a link.
  std::error_code ignored;
  return std::filesystem::canonical(plugin, ignored).parent_path() / "../../libexec/omp-spirv" /
         name;
}

int runChild(std::vector<std::string> command, const std::string &log,
             const std::vector<int> &descriptors) {
  std::vector<char *> words;
  words.reserve(command.size() + 1);
  for (std::string &word : command)
    words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t files{};
  posix_spawn_file_actions_init(&files);
  passOn(descriptors, files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  // The translator waits for a child of its own, which it could not with SIGCHLD ignored.
  posix_spawnattr_t attributes{};
  posix_spawnattr_init(&attributes);
  sigset_t childSignal{};
  sigemptyset(&childSignal);
  sigaddset(&childSignal, SIGCHLD);
  posix_spawnattr_setsigdefault(&attributes, &childSignal);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  pid_t child = 0;
  const int error = posix_spawn(&child, words.front(), &files, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0)
    throw Error("cannot run ", command.front(), ": ", std::strerror(error),
                ". Install omp-spirv again, or link the program with --aot");
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

} // namespace ompspirv
