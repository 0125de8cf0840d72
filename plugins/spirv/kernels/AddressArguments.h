#pragma once

#include "omp-spirv/Image.h"

#include <optional>

namespace ompspirv {

/// Proves that a kernel makes every pointer from its pointer arguments, its own variables or the
/// plugin's buffers, and gives a bit for each such argument. Gives nothing for a kernel that may
/// follow a pointer that it found in memory, or got as an integer.
std::optional<uint64_t> findAddressArguments(std::span<const char> spirv, const Kernel &kernel,
                                             const Variant &variant);

} // namespace ompspirv
