#pragma once

#include <string>
#include <vector>

namespace ompspirv {

/// The bytes of each linked SPIR-V image in the file. Throws `Error` if there is none.
std::vector<std::string> embeddedImages(const std::string &path);

} // namespace ompspirv
