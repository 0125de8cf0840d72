// The maths that HIP has beyond libm's.
#pragma once

namespace __hip {

constexpr double rootOfPi = 1.7724538509055160273;
constexpr double rootOfTwo = 1.4142135623730950488;

/// exp(x * x) * erfc(x).
template <class T>
__device__ T scaledErfc(T x) {
  if (x < T(sizeof(T) == 4 ? 8 : 25)) {
    // The square's rounding error matters, since the exponential magnifies it.
    const T square = x * x;
    const T growth = exp(square);
    return isinf(growth) ? growth : growth * erfc(x) * (1 + fma(x, x, -square));
  }
  T sum = 1; // The asymptotic series, from its smallest term.
  for (int term = 8; term > 0; --term)
    sum = 1 - sum * T(2 * term - 1) / (2 * x * x);
  return sum / (x * T(rootOfPi));
}

/// The x with erf(x) = `near` and erfc(x) = `far`, both from 0 to 1. The smaller of the two has
/// more digits, so Newton's method refines Winitzki's estimate against that one.
template <class T>
__device__ T inverseErf(T near, T far) {
  if (!(far > 0))
    return far == 0 ? T(INFINITY) : T(NAN);
  const bool isTail = far < T(0.5);
  const T logarithm = isTail ? log(far * (2 - far)) : log1p(-near * near);
  const T middle = T(4.33074675) + logarithm / 2;
  T x = near < T(0.1) ? near * T(rootOfPi / 2)
                      : sqrt(sqrt(middle * middle - logarithm / T(0.147)) - middle);
  for (int step = 0; step < (sizeof(T) == 4 ? 2 : 4); ++step)
    if (isTail) {
      const T scaled = scaledErfc(x);
      x += (log(scaled) - log(far) - x * x) * scaled * T(rootOfPi / 2);
    } else {
      x -= (erf(x) - near) * exp(x * x) * T(rootOfPi / 2);
    }
  return x;
}

template <class T>
__device__ T length(int count, const T *parts) {
  T sum = 0;
  for (int index = 0; index < count; ++index)
    sum = hypot(sum, parts[index]);
  return sum;
}

} // namespace __hip

// clang-format off
#define __HIP_SPECIAL(T, F) \
  __HIP_DEVICE T erfcx##F(T x) { return __hip::scaledErfc(x); } \
  __HIP_DEVICE T erfinv##F(T y) { return copysign(__hip::inverseErf(fabs(y), 1 - fabs(y)), y); } \
  __HIP_DEVICE T erfcinv##F(T y) { \
    return copysign(__hip::inverseErf(fabs(1 - y), y > 1 ? 2 - y : y), 1 - y); \
  } \
  __HIP_DEVICE T normcdf##F(T x) { return erfc(x * T(-1 / __hip::rootOfTwo)) / 2; } \
  __HIP_DEVICE T normcdfinv##F(T p) { return T(-__hip::rootOfTwo) * erfcinv##F(2 * p); } \
  __HIP_DEVICE T rcbrt##F(T x) { return 1 / cbrt(x); } \
  __HIP_DEVICE T rhypot##F(T x, T y) { return 1 / hypot(x, y); } \
  __HIP_DEVICE T norm3d##F(T x, T y, T z) { return hypot(hypot(x, y), z); } \
  __HIP_DEVICE T norm4d##F(T x, T y, T z, T w) { return hypot(hypot(x, y), hypot(z, w)); } \
  __HIP_DEVICE T rnorm3d##F(T x, T y, T z) { return 1 / norm3d##F(x, y, z); } \
  __HIP_DEVICE T rnorm4d##F(T x, T y, T z, T w) { return 1 / norm4d##F(x, y, z, w); } \
  __HIP_DEVICE T norm##F(int count, const T *parts) { return __hip::length(count, parts); } \
  __HIP_DEVICE T rnorm##F(int count, const T *parts) { return 1 / norm##F(count, parts); }
__HIP_SPECIAL(float, f)
__HIP_SPECIAL(double, )
#undef __HIP_SPECIAL

/// The device linker lets a GPU use its quick instructions inside such a function.
#define __HIP_FAST __HIP_DEVICE __attribute__((annotate("omp-spirv-approximate"))) float
__HIP_FAST __expf(float x) { return __builtin_expf(x); }
__HIP_FAST __exp2f(float x) { return __builtin_exp2f(x); }
__HIP_FAST __exp10f(float x) { return __builtin_exp10f(x); }
__HIP_FAST __logf(float x) { return __builtin_logf(x); }
__HIP_FAST __log2f(float x) { return __builtin_log2f(x); }
__HIP_FAST __log10f(float x) { return __builtin_log10f(x); }
__HIP_FAST __powf(float x, float y) { return __builtin_powf(x, y); }
__HIP_FAST __sinf(float x) { return __builtin_sinf(x); }
__HIP_FAST __cosf(float x) { return __builtin_cosf(x); }
__HIP_FAST __tanf(float x) { return __builtin_tanf(x); }
__HIP_FAST __fdividef(float x, float y) { return x / y; }
#undef __HIP_FAST
// clang-format on

__HIP_DEVICE void __sincosf(float x, float *sine, float *cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}
__HIP_DEVICE float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
__HIP_DEVICE float __frsqrt_rn(float x) { return rsqrtf(x); }
