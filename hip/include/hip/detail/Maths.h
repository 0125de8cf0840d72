// libm for the device. The linker and the device runtime supply what the built-ins turn into.
// <cmath>'s overloads for `float` are constexpr, which makes them device functions as they stand.
#pragma once

// clang-format off
#define __HIP_UNARY(T, F, name) __HIP_DEVICE T name##F(T x) { return __builtin_##name##F(x); }
#define __HIP_BINARY(T, F, name) \
  __HIP_DEVICE T name##F(T x, T y) { return __builtin_##name##F(x, y); }
#define __HIP_TO_INTEGER(T, F, name, Integer) \
  __HIP_DEVICE Integer name##F(T x) { return __builtin_##name##F(x); }
/// For one that clang has no built-in for.
#define __HIP_IMPORTED(T, F, name) \
  __device__ __attribute__((const)) T __hip_##name##F(T) __asm__(#name #F); \
  __HIP_DEVICE T name##F(T x) { return __hip_##name##F(x); }

#define __HIP_MATHS(T, F) \
  __HIP_UNARY(T, F, acos) __HIP_UNARY(T, F, acosh) __HIP_UNARY(T, F, asin) \
  __HIP_UNARY(T, F, asinh) __HIP_UNARY(T, F, atan) __HIP_UNARY(T, F, atanh) \
  __HIP_UNARY(T, F, cbrt) __HIP_UNARY(T, F, ceil) __HIP_UNARY(T, F, cos) __HIP_UNARY(T, F, cosh) \
  __HIP_UNARY(T, F, erf) __HIP_UNARY(T, F, erfc) __HIP_UNARY(T, F, exp) __HIP_UNARY(T, F, exp2) \
  __HIP_UNARY(T, F, exp10) __HIP_UNARY(T, F, expm1) __HIP_UNARY(T, F, fabs) \
  __HIP_UNARY(T, F, floor) __HIP_UNARY(T, F, lgamma) __HIP_UNARY(T, F, log) \
  __HIP_UNARY(T, F, log10) __HIP_UNARY(T, F, log1p) __HIP_UNARY(T, F, log2) \
  __HIP_UNARY(T, F, logb) __HIP_UNARY(T, F, nearbyint) __HIP_UNARY(T, F, rint) \
  __HIP_UNARY(T, F, round) __HIP_UNARY(T, F, sin) __HIP_UNARY(T, F, sinh) __HIP_UNARY(T, F, sqrt) \
  __HIP_UNARY(T, F, tan) __HIP_UNARY(T, F, tanh) __HIP_UNARY(T, F, tgamma) \
  __HIP_UNARY(T, F, trunc) \
  __HIP_BINARY(T, F, atan2) __HIP_BINARY(T, F, copysign) __HIP_BINARY(T, F, fdim) \
  __HIP_BINARY(T, F, fmax) __HIP_BINARY(T, F, fmin) __HIP_BINARY(T, F, fmod) \
  __HIP_BINARY(T, F, hypot) __HIP_BINARY(T, F, nextafter) __HIP_BINARY(T, F, pow) \
  __HIP_BINARY(T, F, remainder) \
  __HIP_TO_INTEGER(T, F, ilogb, int) __HIP_TO_INTEGER(T, F, lrint, long) \
  __HIP_TO_INTEGER(T, F, lround, long) __HIP_TO_INTEGER(T, F, llrint, long long) \
  __HIP_TO_INTEGER(T, F, llround, long long) \
  __HIP_IMPORTED(T, F, rsqrt) __HIP_IMPORTED(T, F, sinpi) __HIP_IMPORTED(T, F, cospi) \
  __HIP_DEVICE T fma##F(T x, T y, T z) { return __builtin_fma##F(x, y, z); } \
  __HIP_DEVICE T ldexp##F(T x, int power) { return __builtin_ldexp##F(x, power); } \
  __HIP_DEVICE T scalbn##F(T x, int power) { return ldexp##F(x, power); } \
  __HIP_DEVICE T scalbln##F(T x, long power) { return __builtin_scalbln##F(x, power); } \
  __HIP_DEVICE T powi##F(T x, int power) { return __builtin_powi##F(x, power); } \
  __HIP_DEVICE T frexp##F(T x, int *power) { return __builtin_frexp##F(x, power); } \
  __HIP_DEVICE T modf##F(T x, T *whole) { return __builtin_modf##F(x, whole); } \
  __HIP_DEVICE T remquo##F(T x, T y, int *times) { return __builtin_remquo##F(x, y, times); } \
  __HIP_DEVICE T nan##F(const char *) { return __builtin_nan##F(""); } \
  __HIP_DEVICE void sincos##F(T x, T *sine, T *cosine) { *sine = sin##F(x), *cosine = cos##F(x); } \
  __HIP_DEVICE void sincospi##F(T x, T *sine, T *cosine) { \
    *sine = sinpi##F(x), *cosine = cospi##F(x); \
  } \
  /* With a whole exponent, HIP stays in the base's type. */ \
  __HIP_DEVICE T pow(T x, int power) { return powi##F(x, power); }
// clang-format on

__HIP_MATHS(float, f)
__HIP_MATHS(double, )
#undef __HIP_MATHS
#undef __HIP_IMPORTED
#undef __HIP_TO_INTEGER
#undef __HIP_BINARY
#undef __HIP_UNARY

// The overloads that the C++ library lacks, or has for the host alone.
__HIP_DEVICE float rsqrt(float x) { return rsqrtf(x); }
__HIP_DEVICE float sinpi(float x) { return sinpif(x); }
__HIP_DEVICE float cospi(float x) { return cospif(x); }
__HIP_DEVICE float exp10(float x) { return exp10f(x); }
__HIP_DEVICE float frexp(float x, int *power) { return frexpf(x, power); }
__HIP_DEVICE float modf(float x, float *whole) { return modff(x, whole); }
__HIP_DEVICE float remquo(float x, float y, int *times) { return remquof(x, y, times); }
__HIP_DEVICE void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
__HIP_DEVICE void sincospi(float x, float *sine, float *cosine) { sincospif(x, sine, cosine); }
__HIP_DEVICE float fdividef(float x, float y) { return x / y; }

__HIP_DEVICE int abs(int x) { return __builtin_abs(x); }
__HIP_DEVICE long abs(long x) { return __builtin_labs(x); }
__HIP_DEVICE long long abs(long long x) { return __builtin_llabs(x); }
__HIP_DEVICE long labs(long x) { return abs(x); }
__HIP_DEVICE long long llabs(long long x) { return abs(x); }

namespace __hip {
template <class T>
__HIP_BOTH constexpr T least(T a, T b) {
  return b < a ? b : a;
}
template <class T>
__HIP_BOTH constexpr T greatest(T a, T b) {
  return a < b ? b : a;
}
// As in fmin, a number wins over a NaN.
__HIP_BOTH constexpr float least(float a, float b) { return __builtin_fminf(a, b); }
__HIP_BOTH constexpr double least(double a, double b) { return __builtin_fmin(a, b); }
__HIP_BOTH constexpr float greatest(float a, float b) { return __builtin_fmaxf(a, b); }
__HIP_BOTH constexpr double greatest(double a, double b) { return __builtin_fmax(a, b); }
} // namespace __hip

// So general that any other `min` or `max` is preferred, the program's own or the library's.
template <class A, class B, class Common = decltype(A() < B() ? A() : B())>
__HIP_BOTH constexpr Common(min)(A a, B b) {
  return __hip::least(Common(a), Common(b));
}
template <class A, class B, class Common = decltype(A() < B() ? A() : B())>
__HIP_BOTH constexpr Common(max)(A a, B b) {
  return __hip::greatest(Common(a), Common(b));
}
