#include "backends/opencl/PoclCache.h"

#include "common/Error.h"
#include "core/Arithmetic.h"
#include "os/UserFolders.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

namespace ompspirv::opencl {
namespace {

bool canHoldKernels(const std::string &folder) {
  createFolders(folder);
  std::error_code error;
  return access(folder.c_str(), W_OK | X_OK) == 0 &&
         std::filesystem::space(folder, error).available >= mebibytes(16);
}

/// Code is run from there, so a folder that someone else made first will not do.
bool makePrivateFolder(const std::string &folder) {
  createFolders(folder);
  struct stat status{};
  return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == geteuid() && (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

} // namespace

void moveUnusablePoclCache() {
  const std::string usual = userCacheFolder();
  if (std::getenv("POCL_CACHE_DIR") != nullptr ||
      (!usual.empty() && canHoldKernels(usual + "/pocl/kcache")))
    return;
  if (const std::string spare = concat(temporaryFolder(), "/omp-spirv-pocl-", geteuid());
      makePrivateFolder(spare))
    setenv("POCL_CACHE_DIR", spare.c_str(), 0);
}

} // namespace ompspirv::opencl
