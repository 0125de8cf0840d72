#pragma once

#include "tools/clang/CommandLine.h"

namespace ompspirv {

/// Whether the command links OpenMP objects that hold SPIR-V device code, and names no target.
/// Build systems do that: CMake's FindOpenMP gives its flags to the compiler, and to the linker
/// only libomp. The program could not run its regions.
bool linksUnnamedDeviceCode(const Arguments &arguments);

} // namespace ompspirv
