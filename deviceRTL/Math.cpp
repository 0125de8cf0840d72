// The part of <math.h> that has no built-in of the same form. Each is an exact identity.
#include "Math.h"

using namespace ompspirv;
using namespace ompspirv::math;

namespace {

template <class T>
int32_t exponentOf(T x) {
  if (x == 0 || isNan(x))
    return INT32_MIN; // FP_ILOGB0 and FP_ILOGBNAN of the host's headers, unlike OpenCL's.
  return isInfinite(x) ? INT32_MAX : static_cast<int32_t>(logb(x));
}

template <class T>
T splitExponent(T x, int32_t *exponent) {
  *exponent = x == 0 || !isFinite(x) ? 0 : exponentOf(x) + 1;
  return ldexp(x, -*exponent);
}

template <class T>
T splitWhole(T x, T *whole) {
  *whole = trunc(x);
  return copysign(isInfinite(x) ? T{0} : x - *whole, x);
}

/// Gives the three low bits of the quotient that C asks for.
template <class T>
T remainderAndQuotient(T x, T y, int32_t *quotient) {
  const T rest = remainder(x, y);
  *quotient = 0;
  if (isNan(rest))
    return rest;
  const T divisor = fabs(y);
  const T reduced = fmod(fabs(x), 8 * divisor);
  const auto low = static_cast<int32_t>(rint(reduced / divisor - (x < 0 ? -rest : rest) / divisor));
  *quotient = (x < 0) != (y < 0) ? -(low % 8) : low % 8;
  return rest;
}

template <class T>
T logGamma(T x, int32_t *sign) {
  const bool negative = x == 0 ? __builtin_signbit(x) : x < 0 && fmod(floor(x), T{2}) != 0;
  *sign = negative ? -1 : 1;
  return lgamma(x);
}

int32_t clampToInt(int64_t value) {
  return static_cast<int32_t>(min<int64_t>(max<int64_t>(value, INT32_MIN), INT32_MAX));
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): an argument is a type.
#define DEFINE_MATH(T, F)                                                                          \
  int32_t ilogb##F(T x) { return exponentOf(x); }                                                  \
  T frexp##F(T x, int32_t *exponent) { return splitExponent(x, exponent); }                        \
  T modf##F(T x, T *whole) { return splitWhole(x, whole); }                                        \
  T remquo##F(T x, T y, int32_t *quotient) { return remainderAndQuotient(x, y, quotient); }        \
  T lgamma##F##_r(T x, int32_t *sign) { return logGamma(x, sign); }                                \
  T scalbn##F(T x, int32_t exponent) { return ldexp(x, exponent); }                                \
  T scalbln##F(T x, int64_t exponent) { return ldexp(x, clampToInt(exponent)); }                   \
  T nan##F(const char *) { return __builtin_nan##F(""); }                                          \
  int64_t lrint##F(T x) { return static_cast<int64_t>(rint(x)); }                                  \
  int64_t llrint##F(T x) { return lrint##F(x); }                                                   \
  int64_t lround##F(T x) { return static_cast<int64_t>(round(x)); }                                \
  int64_t llround##F(T x) { return lround##F(x); }                                                 \
  void sincos##F(T x, T *sine, T *cosine) {                                                        \
    *sine = sin(x);                                                                                \
    *cosine = cos(x);                                                                              \
  }                                                                                                \
  int32_t isnan##F(T x) { return isNan(x); }                                                       \
  int32_t isinf##F(T x) { return isInfinite(x) ? (x < 0 ? -1 : 1) : 0; }                           \
  int32_t finite##F(T x) { return isFinite(x); }
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {
DEFINE_MATH(float, f)
DEFINE_MATH(double, )
}
