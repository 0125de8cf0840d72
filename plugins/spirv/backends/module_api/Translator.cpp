#include "backends/module_api/Translator.h"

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

namespace ompspirv::module_api {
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

std::string translatorIdentity(const Card &card) {
  struct stat status{};
  stat(card.translator.c_str(), &status);
  std::string identity = concat(card.architecture, '\n', status.st_size, ' ', status.st_mtime);
  for (const Setting *file :
       {&settings::translator, &settings::libdevice, &settings::ocml, &settings::lld})
    identity += '\n' + file->text().value_or("");
  return identity;
}

std::string translate(const Card &card, std::span<const char> spirv) {
  const TranslatorFolder folder;
  const fs::path input = folder.path / "kernel.spv";
  const fs::path output = folder.path / "kernel.out";
  const fs::path log = folder.path / "log";
  if (!std::ofstream(input, std::ios::binary).write(spirv.data(), std::ssize(spirv)).flush())
    throw Error("cannot write ", input.string(), ". Set TMPDIR to a folder with free space");

  const int status =
      runChild({card.translator, "--arch=" + card.architecture, input, "-o", output}, log);
  std::string code = contentsOf(output);
  if (status != 0 || code.empty())
    throw Error(fs::path(card.translator).filename().string(),
                WIFSIGNALED(status) ? " crashed" : " failed", ":\n", contentsOf(log));
  return code;
}

} // namespace ompspirv::module_api
