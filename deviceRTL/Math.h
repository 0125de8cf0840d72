// The maths functions that the linker maps to the driver's built-ins, overloaded by precision.
#pragma once

#include "Runtime.h"

#define DECLARE_UNARY(NAME)                                                                        \
  OMP_SPIRV_PURE float NAME(float) __asm__(#NAME "f");                                             \
  OMP_SPIRV_PURE double NAME(double) __asm__(#NAME);
#define DECLARE_BINARY(NAME)                                                                       \
  OMP_SPIRV_PURE float NAME(float, float) __asm__(#NAME "f");                                      \
  OMP_SPIRV_PURE double NAME(double, double) __asm__(#NAME);

namespace ompspirv::math {

DECLARE_UNARY(asinh)
DECLARE_UNARY(cos)
DECLARE_UNARY(cosh)
DECLARE_UNARY(exp)
DECLARE_UNARY(fabs)
DECLARE_UNARY(floor)
DECLARE_UNARY(lgamma)
DECLARE_UNARY(log)
DECLARE_UNARY(log1p)
DECLARE_UNARY(rint)
DECLARE_UNARY(round)
DECLARE_UNARY(sin)
DECLARE_UNARY(sinh)
DECLARE_UNARY(sqrt)
DECLARE_UNARY(tan)
DECLARE_UNARY(trunc)
DECLARE_BINARY(atan2)
DECLARE_BINARY(copysign)
DECLARE_BINARY(fmax)
DECLARE_BINARY(fmod)
DECLARE_BINARY(hypot)
DECLARE_BINARY(nextafter)
DECLARE_BINARY(remainder)
OMP_SPIRV_PURE float fma(float, float, float) __asm__("fmaf");
OMP_SPIRV_PURE double fma(double, double, double) __asm__("fma");
OMP_SPIRV_PURE float ldexp(float, int32_t) __asm__("ldexpf");
OMP_SPIRV_PURE double ldexp(double, int32_t) __asm__("ldexp");
OMP_SPIRV_PURE float logb(float) __asm__("logbf");
OMP_SPIRV_PURE double logb(double) __asm__("logb");

template <class T>
bool isNan(T x) {
  return __builtin_isnan(x);
}

template <class T>
bool isInfinite(T x) {
  return __builtin_isinf(x);
}

template <class T>
bool isFinite(T x) {
  return __builtin_isfinite(x);
}

template <class T>
inline constexpr T infinity = __builtin_inff();

} // namespace ompspirv::math
