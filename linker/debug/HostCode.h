// Kernels as the host's machine code, which a debugger can step through like any other.
#pragma once

#include "debug/SourceMarks.h"
#include "kernel/Unit.h"

namespace ompspirv {

/// Takes a kernel in the CPU shape, fresh from the program, and gives an object file. That defines
/// the kernel's name as `void(const uint64_t *parameters, uint64_t group, uint64_t groups)`.
std::string compileForHost(Unit &unit, const SourceMarks &marks);

/// Gives a shared library.
std::string linkForHost(ArrayRef<std::span<const char>> objects);

} // namespace ompspirv
