#include "backends/cuda/Translator.h"

#include "common/Error.h"
#include "common/Settings.h"
#include "os/SharedLibrary.h"
#include "os/UserFolders.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <vector>

namespace ompspirv::cuda {
namespace {

namespace fs = std::filesystem;

class TranslatorFolder {
public:
  TranslatorFolder() {
    std::string name = temporaryFolder() + "/omp-spirv-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
      throw Error("cannot create ", name, ": ", std::strerror(errno),
                  ". Set TMPDIR to a folder that you can write to");
    path = name;
  }
  ~TranslatorFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
  TranslatorFolder(const TranslatorFolder &) = delete;
  TranslatorFolder &operator=(const TranslatorFolder &) = delete;

  fs::path path;
};

std::string contentsOf(const fs::path &file) { return concat(std::ifstream(file).rdbuf()); }

/// Returns the wait status, or 0 if the program reaps its children itself.
int runLogged(std::vector<std::string> command, const fs::path &log) {
  std::vector<char *> words;
  words.reserve(command.size() + 1);
  for (std::string &word : command)
    words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t files{};
  posix_spawn_file_actions_init(&files);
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

} // namespace

std::string translatorPath() {
  const fs::path plugin = fileContaining(reinterpret_cast<void *>(&translatorPath));
  return plugin.parent_path() / "../../libexec/omp-spirv/spirv-to-ptx";
}

std::string translatorIdentity(const std::string &translator) {
  struct stat status{};
  stat(translator.c_str(), &status);
  return concat(status.st_size, ' ', status.st_mtime, '\n',
                settings::translator.text().value_or(""), '\n',
                settings::libdevice.text().value_or(""));
}

std::string translateToPtx(const std::string &translator, std::span<const char> spirv,
                           unsigned computeCapability) {
  const TranslatorFolder folder;
  const fs::path input = folder.path / "kernel.spv";
  const fs::path output = folder.path / "kernel.ptx";
  const fs::path log = folder.path / "log";
  if (!std::ofstream(input, std::ios::binary).write(spirv.data(), std::ssize(spirv)).flush())
    throw Error("cannot write ", input.string(), ". Set TMPDIR to a folder with free space");

  const int status =
      runLogged({translator, concat("--arch=sm_", computeCapability), input, "-o", output}, log);
  std::string ptx = contentsOf(output);
  if (status != 0 || ptx.empty())
    throw Error("spirv-to-ptx ", WIFSIGNALED(status) ? "crashed" : "failed", ":\n",
                contentsOf(log));
  return ptx;
}

} // namespace ompspirv::cuda
