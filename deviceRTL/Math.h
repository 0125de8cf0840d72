// The maths functions that the linker maps to the driver's built-ins, overloaded by precision.
#pragma once

#include "Runtime.h"
#include "omp-spirv/Maths.h"

// NOLINTBEGIN(bugprone-macro-parentheses): an argument is a type.
#define PARAMETERS_Unary(T) T
#define PARAMETERS_Binary(T) T, T
#define PARAMETERS_Ternary(T) T, T, T
#define PARAMETERS_Scaled(T) T, int32_t
// NOLINTEND(bugprone-macro-parentheses)
#define DECLARE_MATHS(name, parameters, ...)                                                       \
  OMP_SPIRV_PURE float name(PARAMETERS_##parameters(float)) __asm__(#name "f");                    \
  OMP_SPIRV_PURE double name(PARAMETERS_##parameters(double)) __asm__(#name);

namespace ompspirv::math {

OMP_SPIRV_MATHS(DECLARE_MATHS)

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
