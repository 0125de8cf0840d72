#pragma once

#include <filesystem>
#include <string>

namespace ompspirv {

/// As the XDG rules give it. Empty if the user has none.
std::string userCacheFolder();
std::string temporaryFolder();

/// Makes those parts of the path that are missing, for their owner alone, as far as it can.
void createFolders(const std::filesystem::path &path);

} // namespace ompspirv
