// Conversions between 128-bit integers and floating point. The linker writes the calls, and
// splits the other operations on such integers into words itself.
#include "Math.h"

using namespace ompspirv::math;

namespace {

template <class T>
T fromUnsigned(uint64_t high, uint64_t low) {
  if (high == 0)
    return static_cast<T>(low);
  // The top 64 bits round as the whole does, if the lowest one stands for all that were dropped.
  const int32_t spare = __builtin_clzll(high);
  const uint64_t top = high << spare | low >> 1 >> (63 - spare);
  return ldexp(static_cast<T>(top | (low << spare != 0 ? 1 : 0)), 64 - spare);
}

template <class T>
T highPart(T value) {
  return trunc(value * static_cast<T>(0x1p-64));
}

} // namespace

// These work on magnitudes.
#define DEFINE_CONVERSIONS(T)                                                                      \
  T __omp_spirv_##T##_from_words(uint64_t high, uint64_t low) {                                    \
    return fromUnsigned<T>(high, low);                                                             \
  }                                                                                                \
  uint64_t __omp_spirv_##T##_high_word(T value) { return static_cast<uint64_t>(highPart(value)); } \
  uint64_t __omp_spirv_##T##_low_word(T value) {                                                   \
    return static_cast<uint64_t>(value - highPart(value) * static_cast<T>(0x1p64));                \
  }

extern "C" {
DEFINE_CONVERSIONS(float)
DEFINE_CONVERSIONS(double)
}
