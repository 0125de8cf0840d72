// The device's heap, shared by all kernels of all images.
#pragma once

#include "Runtime.h"

namespace ompspirv::heap {

inline constexpr uint64_t defaultAlignment = 16;

/// Null if there is no room.
void *allocate(uint64_t bytes, uint64_t alignment = defaultAlignment);
void *allocateOrFail(uint64_t bytes, uint64_t alignment = defaultAlignment);
void release(void *memory);
uint64_t usableBytes(const void *memory);

} // namespace ompspirv::heap
