#pragma once

#include "omp-spirv/Image.h"

namespace ompspirv {

/// A bit for each word of a kernel's arguments that it uses, if at all, only to load through: it
/// stores nothing through such an address, and never stores the address or passes it on.
uint64_t findReadOnlyArguments(std::span<const char> spirv, const Kernel &kernel);

} // namespace ompspirv
