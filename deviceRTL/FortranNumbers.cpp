// The intrinsics for scalar numbers that libm lacks.
#include "Math.h"

using namespace ompspirv;
using namespace ompspirv::math;

extern "C" {
float frexpf(float, int32_t *);
double frexp(double, int32_t *);
}

namespace {

template <class T>
inline constexpr int32_t digits = sizeof(T) == 4 ? 24 : 53;
template <class T>
inline constexpr int32_t leastExponent = sizeof(T) == 4 ? -125 : -1021;

template <class T>
inline constexpr T notANumber = __builtin_nanf("");

template <class T>
struct Split {
  explicit Split(T x) {
    if constexpr (sizeof(T) == 4)
      fraction = frexpf(x, &exponent);
    else
      fraction = frexp(x, &exponent);
    fraction = isFinite(x) ? fraction : notANumber<T>;
  }
  T fraction;
  int32_t exponent = 0;
};

template <class T>
T scaled(T x, int64_t exponent) {
  constexpr int64_t beyondAny = 10000;
  return ldexp(x, static_cast<int32_t>(max(min(exponent, beyondAny), -beyondAny)));
}

template <class T>
T modulo(T x, T period) {
  const T rest = fmod(x, period);
  return rest != 0 && (rest < 0) != (period < 0) ? rest + period : rest;
}

template <class T>
T spacing(T x) {
  const int32_t exponent = x == 0 ? INT16_MIN : Split(x).exponent - digits<T>;
  return isFinite(x) ? ldexp(T{1}, max(exponent, leastExponent<T> - 1)) : notANumber<T>;
}

/// By squaring, as on the host, so that small powers are exact.
template <class T>
INLINE inline T power(T base, int64_t exponent) {
  T result = 1;
  for (uint64_t rest = exponent < 0 ? 0 - static_cast<uint64_t>(exponent) : exponent; rest != 0;
       rest /= 2, base *= base)
    if (rest % 2 != 0)
      result *= base;
  return exponent < 0 ? T{1} / result : result;
}

/// exp(x * x) * erfc(x). Where those would overflow, its continued fraction converges quickly.
double erfcScaled(double x) {
  if (x < 8)
    return exp(x * x) * erfc(x);
  double tail = x;
  for (int term = 24; term > 0; --term)
    tail = x + 0.5 * term / tail;
  constexpr double oneOverRootPi = 0.56418958354775628695;
  return oneOverRootPi / tail;
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): an argument is a type.
#define DEFINE_NUMBERS(T, KIND, LETTER)                                                            \
  T _FortranAModReal##KIND(T x, T period) { return fmod(x, period); }                              \
  T _FortranAModuloReal##KIND(T x, T period) { return modulo(x, period); }                         \
  T _FortranAFraction##KIND(T x) { return Split(x).fraction; }                                     \
  int32_t _FortranAExponent##KIND##_4(T x) { return isFinite(x) ? Split(x).exponent : INT32_MAX; } \
  T _FortranASetExponent##KIND(T x, int64_t exponent) {                                            \
    return scaled(Split(x).fraction, exponent);                                                    \
  }                                                                                                \
  T _FortranAScale##KIND(T x, int64_t exponent) { return scaled(x, exponent); }                    \
  T _FortranASpacing##KIND(T x) { return spacing(x); }                                             \
  T _FortranARRSpacing##KIND(T x) { return ldexp(fabs(Split(x).fraction), digits<T>); }            \
  T _FortranAErfcScaled##KIND(T x) { return static_cast<T>(erfcScaled(x)); }                       \
  INLINE T _FortranAFPow##KIND##i(T base, int32_t exponent) { return power(base, exponent); }      \
  INLINE T _FortranAFPow##KIND##k(T base, int64_t exponent) { return power(base, exponent); }      \
  INLINE _Complex T _FortranA##LETTER##powi(_Complex T base, int32_t exponent) {                   \
    return power(base, exponent);                                                                  \
  }                                                                                                \
  INLINE _Complex T _FortranA##LETTER##powk(_Complex T base, int64_t exponent) {                   \
    return power(base, exponent);                                                                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {
DEFINE_NUMBERS(float, 4, c)
DEFINE_NUMBERS(double, 8, z)

// NEAREST raises exceptions through these, and a device keeps no flags.
int32_t _FortranAMapException(int32_t) { return 0; }
void _FortranAferaiseexcept(int32_t) {}
}
