#include "backends/opencl/PoclModules.h"

#include <filesystem>

namespace ompspirv::opencl {
namespace {

namespace fs = std::filesystem;

/// A distribution's .icd file names the library without a folder.
fs::path folderOf(const fs::path &library) {
  std::error_code absent;
  if (!library.has_parent_path())
    for (const char *folder : {"/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib"})
      if (fs::exists(folder / library, absent))
        return folder;
  return library.parent_path();
}

} // namespace

Driver::Devices devicesOfPocl(const std::string &library) {
  bool hasCpu = false;
  std::error_code absent;
  for (const fs::directory_entry &entry :
       fs::directory_iterator(folderOf(library) / "pocl", absent)) {
    const fs::path &file = entry.path();
    constexpr std::string_view prefix = "libpocl-devices-";
    const std::string name = file.stem();
    if (!name.starts_with(prefix))
      continue;
    const std::string kind = name.substr(prefix.size());
    if (kind != "basic" && kind != "pthread" && kind != "tbb")
      return Driver::Devices::Unknown;
    hasCpu = true;
  }
  // One that has no modules has its devices built in.
  return hasCpu ? Driver::Devices::Cpus : Driver::Devices::Unknown;
}

} // namespace ompspirv::opencl
