// bfloat16, the upper half of a `float`. Its arithmetic is done in `float`, and rounded.
#pragma once

#include <hip/hip_runtime.h>

struct __hip_bfloat16_raw {
  unsigned short x;
};

struct __half;

struct __hip_bfloat16 {
  unsigned short data;

  __hip_bfloat16() = default;
  template <class T, typename std::enable_if<std::is_arithmetic<T>::value, int>::type = 0>
  constexpr __hip_bfloat16(T number)
      : data(__nearest(__builtin_bit_cast(unsigned, static_cast<float>(number)))) {}
  template <class T, typename std::enable_if<std::is_same<T, __half>::value, long>::type = 0>
  explicit constexpr __hip_bfloat16(T other) : __hip_bfloat16(float(other)) {}
  constexpr __hip_bfloat16(__hip_bfloat16_raw raw) : data(raw.x) {}
  __HIP_BOTH __hip_bfloat16 __from(float number) { return number; }

  constexpr operator float() const { return __builtin_bit_cast(float, unsigned{data} << 16); }
  constexpr operator __hip_bfloat16_raw() const { return {data}; }

  /// A tie goes to the even neighbour, and a NaN must not round to infinity.
  static constexpr unsigned short __nearest(unsigned bits) {
    return (bits & 0x7fffffff) > 0x7f800000 ? bits >> 16 | 0x40
                                            : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }
};

struct __align__(4) __hip_bfloat162 {
  __hip_bfloat16 x, y;

  __hip_bfloat162() = default;
  constexpr __hip_bfloat162(__hip_bfloat16 x, __hip_bfloat16 y) : x(x), y(y) {}
};

#define __HIP_ONE __hip_bfloat16
#define __HIP_PAIR __hip_bfloat162
#define __HIP_NAME(before, after) before##bfloat16##after
#define __HIP_OPERAND(x) float(x)
#include <hip/detail/NarrowReals.h>

__HIP_BOTH __hip_bfloat162 __bfloat162bfloat162(__hip_bfloat16 x) { return {x, x}; }
