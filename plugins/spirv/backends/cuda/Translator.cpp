#include "backends/cuda/Translator.h"

#include "common/Error.h"
#include "common/Settings.h"
#include "os/ChildProcess.h"
#include "os/UserFolders.h"

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>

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

} // namespace

std::string translatorPath() { return ownProgram("spirv-to-ptx"); }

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
      runChild({translator, concat("--arch=sm_", computeCapability), input, "-o", output}, log);
  std::string ptx = contentsOf(output);
  if (status != 0 || ptx.empty())
    throw Error("spirv-to-ptx ", WIFSIGNALED(status) ? "crashed" : "failed", ":\n",
                contentsOf(log));
  return ptx;
}

} // namespace ompspirv::cuda
