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
bool holds(const void *memory);

/// These do nothing, unless checks/Checks.cpp is linked.
void noteInUse(void *memory, uint64_t bytes, uint64_t usableBytes);
void noteFreed(void *memory, uint64_t usableBytes);

/// Any allocation's place in 32 bits, which is never 0; and the reverse.
uint32_t numberOf(const void *memory);
char *address(uint32_t number);

} // namespace ompspirv::heap
