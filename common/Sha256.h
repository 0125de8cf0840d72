#pragma once

#include <span>
#include <string>

namespace ompspirv {

/// The digest as 64 lower-case hexadecimal digits.
std::string sha256(std::span<const char> bytes);

} // namespace ompspirv
