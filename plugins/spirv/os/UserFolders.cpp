#include "os/UserFolders.h"

#include <sys/stat.h>

#include <cstdlib>

namespace ompspirv {

std::string userCacheFolder() {
  if (const char *cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache == '/')
    return cache;
  if (const char *home = std::getenv("HOME"); home != nullptr && *home == '/')
    return std::string(home) + "/.cache";
  return {};
}

std::string temporaryFolder() {
  const char *folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != 0 ? folder : "/tmp";
}

void createFolders(const std::filesystem::path &path) {
  std::filesystem::path partial;
  for (const std::filesystem::path &part : path)
    mkdir((partial /= part).c_str(), S_IRWXU);
}

} // namespace ompspirv
