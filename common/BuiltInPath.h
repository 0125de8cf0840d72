#pragma once

#include <string>

namespace ompspirv {

/// For a path that the build compiles in. conda overwrites it with a shorter one when it installs
/// the package, so the compiler must not be able to tell its length.
inline std::string builtInPath(const char *path) {
  const char *volatile unknown = path;
  return unknown;
}

} // namespace ompspirv
