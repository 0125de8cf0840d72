// IEEE half precision.
#pragma once

#include <hip/hip_runtime.h>

struct __half_raw {
  unsigned short x;
};

struct __hip_bfloat16;

struct __half {
  _Float16 __value;

  __half() = default;
  template <class T,
            typename std::enable_if<
                std::is_arithmetic<T>::value || std::is_same<T, _Float16>::value, int>::type = 0>
  constexpr __half(T number) : __value(static_cast<_Float16>(number)) {}
  template <class T,
            typename std::enable_if<std::is_same<T, __hip_bfloat16>::value, long>::type = 0>
  explicit constexpr __half(T other) : __half(float(other)) {}
  constexpr __half(__half_raw raw) : __value(__builtin_bit_cast(_Float16, raw.x)) {}
  __HIP_BOTH __half __from(_Float16 number) { return number; }

  constexpr operator float() const { return __value; }
  __host__ __device__ operator float() const volatile { return __value; }
  constexpr operator __half_raw() const { return {__builtin_bit_cast(unsigned short, __value)}; }
};

struct __align__(4) __half2 {
  __half x, y;

  __half2() = default;
  constexpr __half2(__half x, __half y) : x(x), y(y) {}
  explicit constexpr __half2(__half both) : x(both), y(both) {}
};

typedef __half half;
typedef __half2 half2;

#define __HIP_ONE __half
#define __HIP_PAIR __half2
#define __HIP_NAME(before, after) before##half##after
#define __HIP_OPERAND(x) (x).__value
#include <hip/detail/NarrowReals.h>

__HIP_BOTH __half2 __half2half2(__half x) { return {x, x}; }
