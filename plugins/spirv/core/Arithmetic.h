#pragma once

#include <cstdint>

namespace ompspirv {

constexpr uint64_t kibibytes(uint64_t count) { return count << 10; }
constexpr uint64_t mebibytes(uint64_t count) { return count << 20; }

constexpr uint64_t divideRoundingUp(uint64_t value, uint64_t divisor) {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

constexpr uint64_t roundUp(uint64_t value, uint64_t multiple) {
  return divideRoundingUp(value, multiple) * multiple;
}

/// Sizes that do not fit become the largest one, which no allocation satisfies.
constexpr uint64_t saturatingProduct(uint64_t left, uint64_t right) {
  uint64_t product = 0;
  return __builtin_mul_overflow(left, right, &product) ? UINT64_MAX : product;
}

constexpr uint64_t saturatingSum(uint64_t left, uint64_t right) {
  uint64_t sum = 0;
  return __builtin_add_overflow(left, right, &sum) ? UINT64_MAX : sum;
}

inline uint64_t addressOf(const void *pointer) { return reinterpret_cast<uintptr_t>(pointer); }

inline void *pointerTo(uint64_t address) {
  return reinterpret_cast<void *>(address); // NOLINT(performance-no-int-to-ptr)
}

} // namespace ompspirv
