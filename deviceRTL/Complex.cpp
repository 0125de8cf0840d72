// <complex.h>, which std::complex also calls, in terms of the real built-ins. The inverse
// functions use Kahan's formulas, which put the branch cuts and signed zeros where C wants them.
#include "Math.h"

using namespace ompspirv::math;

namespace {

template <class T>
struct Complex {
  T re;
  T im;
};

template <class T>
constexpr T halfPi = static_cast<T>(1.57079632679489661923);

/// The circular functions come from the hyperbolic ones by way of this: sin z = -i sinh iz.
template <class T>
Complex<T> timesI(Complex<T> z) {
  return {-z.im, z.re};
}

template <class T>
Complex<T> overI(Complex<T> z) {
  return {z.im, -z.re};
}

/// An infinity as ±1 and anything else as ±0.
template <class T>
T direction(T x) {
  return copysign(isInfinite(x) ? T{1} : T{0}, x);
}

template <class T>
T zeroIfNan(T x) {
  return isNan(x) ? copysign(T{0}, x) : x;
}

template <class T>
bool isUnbounded(Complex<T> z) {
  return isInfinite(z.re) || isInfinite(z.im);
}

template <class T>
Complex<T> plainProduct(Complex<T> a, Complex<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <class T>
Complex<T> finiteStandIn(Complex<T> z) {
  if (isUnbounded(z))
    return {direction(z.re), direction(z.im)};
  return {zeroIfNan(z.re), zeroIfNan(z.im)};
}

template <class T>
Complex<T> multiply(Complex<T> a, Complex<T> b) {
  const Complex<T> product = plainProduct(a, b);
  if (!isNan(product.re) || !isNan(product.im) || !(isUnbounded(a) || isUnbounded(b)))
    return product;
  const Complex<T> way = plainProduct(finiteStandIn(a), finiteStandIn(b));
  return {infinity<T> * way.re, infinity<T> * way.im};
}

template <class T>
Complex<T> divide(Complex<T> a, Complex<T> b) {
  if (b.re == 0 && b.im == 0)
    return {copysign(infinity<T>, b.re) * a.re, copysign(infinity<T>, b.re) * a.im};
  if (isUnbounded(a) != isUnbounded(b)) {
    const T size = isUnbounded(a) ? infinity<T> : T{0};
    const Complex<T> under = isUnbounded(b) ? finiteStandIn(b) : b;
    const Complex<T> way =
        plainProduct(isUnbounded(a) ? finiteStandIn(a) : a, {under.re, -under.im});
    return {size * way.re, size * way.im};
  }
  // Scaling by a power of two is exact and keeps the squares in range.
  const T exponent = logb(fmax(fabs(b.re), fabs(b.im)));
  const int32_t scale = isFinite(exponent) ? -static_cast<int32_t>(exponent) : 0;
  const Complex<T> under{ldexp(b.re, scale), -ldexp(b.im, scale)};
  const T norm = under.re * under.re + under.im * under.im;
  const Complex<T> over = plainProduct(a, under);
  return {ldexp(over.re / norm, scale), ldexp(over.im / norm, scale)};
}

template <class T>
Complex<T> squareRoot(Complex<T> z) {
  if (isInfinite(z.im))
    return {infinity<T>, z.im};
  if (z.re == 0 && z.im == 0)
    return {0, z.im};
  const bool huge = fmax(fabs(z.re), fabs(z.im)) > 1;
  const T scale = huge ? T{0.25} : T{4};
  const T larger =
      sqrt((fabs(z.re * scale) + hypot(z.re * scale, z.im * scale)) / 2) / (huge ? T{0.5} : T{2});
  const T smaller = fabs(z.im) / (2 * larger);
  return z.re >= 0 ? Complex<T>{larger, copysign(smaller, z.im)}
                   : Complex<T>{smaller, copysign(larger, z.im)};
}

template <class T>
Complex<T> exponential(Complex<T> z) {
  const T size = exp(z.re);
  if (z.im == 0)
    return {size, z.im};
  return size == 0 && !isFinite(z.im) ? Complex<T>{0, 0}
                                      : Complex<T>{size * cos(z.im), size * sin(z.im)};
}

template <class T>
Complex<T> logarithm(Complex<T> z) {
  const T size = hypot(z.re, z.im);
  const T angle = atan2(z.im, z.re);
  if (!(size > T{0.7} && size < T{1.4}))
    return {log(size), angle};
  const bool reIsLarger = fabs(z.re) > fabs(z.im);
  const T larger = reIsLarger ? z.re : z.im;
  const T smaller = reIsLarger ? z.im : z.re;
  return {log1p(fma(smaller, smaller, fma(larger, larger, T{-1}))) / 2, angle};
}

template <class T>
Complex<T> power(Complex<T> base, Complex<T> exponent) {
  if (exponent.re == 0 && exponent.im == 0)
    return {1, 0};
  return exponential(multiply(exponent, logarithm(base)));
}

template <class T>
Complex<T> hyperbolicSine(Complex<T> z) {
  return {z.re == 0 ? z.re * cos(z.im) : sinh(z.re) * cos(z.im),
          z.im == 0 ? z.im : cosh(z.re) * sin(z.im)};
}

template <class T>
Complex<T> hyperbolicCosine(Complex<T> z) {
  return {cosh(z.re) * cos(z.im), z.im == 0 ? z.im * copysign(T{1}, z.re) : sinh(z.re) * sin(z.im)};
}

template <class T>
Complex<T> hyperbolicTangent(Complex<T> z) {
  const T sine = sin(z.im);
  const T cosine = cos(z.im);
  // Beyond this the real part rounds to 1, and the squares below could overflow.
  if (fabs(z.re) > 22)
    return {copysign(T{1}, z.re), 4 * sine * cosine * exp(-2 * fabs(z.re))};
  const T grown = sinh(z.re);
  const T under = grown * grown + cosine * cosine;
  return {grown * cosh(z.re) / under, sine * cosine / under};
}

template <class T>
Complex<T> arcSine(Complex<T> z) {
  const Complex<T> below = squareRoot<T>({1 - z.re, -z.im});
  const Complex<T> above = squareRoot<T>({1 + z.re, z.im});
  return {atan2(z.re, below.re * above.re - below.im * above.im),
          asinh(below.re * above.im - below.im * above.re)};
}

template <class T>
Complex<T> arcCosine(Complex<T> z) {
  const Complex<T> below = squareRoot<T>({1 - z.re, -z.im});
  const Complex<T> above = squareRoot<T>({1 + z.re, z.im});
  return {2 * atan2(below.re, above.re), asinh(above.re * below.im - above.im * below.re)};
}

template <class T>
Complex<T> areaCosine(Complex<T> z) {
  const Complex<T> below = squareRoot<T>({z.re - 1, z.im});
  const Complex<T> above = squareRoot<T>({z.re + 1, z.im});
  return {asinh(below.re * above.re + below.im * above.im), 2 * atan2(below.im, above.re)};
}

template <class T>
Complex<T> areaTangent(Complex<T> z) {
  const T x = fabs(z.re);
  const T distance = hypot(1 - x, z.im);
  if (isInfinite(distance))
    return {copysign(T{0}, z.re), copysign(halfPi<T>, z.im)};
  return {copysign(log1p(4 * (x / distance) / distance) / 4, z.re),
          atan2(2 * z.im, (1 - x) * (1 + x) - z.im * z.im) / 2};
}

template <class T>
Complex<T> project(Complex<T> z) {
  return isUnbounded(z) ? Complex<T>{infinity<T>, copysign(T{0}, z.im)} : z;
}

} // namespace

#define DEFINE_FUNCTION(T, NAME, RESULT)                                                           \
  _Complex T NAME(_Complex T argument) {                                                           \
    const Complex<T> z{__real__ argument, __imag__ argument};                                      \
    const Complex<T> result = RESULT;                                                              \
    return {result.re, result.im};                                                                 \
  }

#define DEFINE_COMPLEX(T, F, LETTER)                                                               \
  DEFINE_FUNCTION(T, csqrt##F, squareRoot(z))                                                      \
  DEFINE_FUNCTION(T, cexp##F, exponential(z))                                                      \
  DEFINE_FUNCTION(T, clog##F, logarithm(z))                                                        \
  DEFINE_FUNCTION(T, cproj##F, project(z))                                                         \
  DEFINE_FUNCTION(T, conj##F, (Complex<T>{z.re, -z.im}))                                           \
  DEFINE_FUNCTION(T, csinh##F, hyperbolicSine(z))                                                  \
  DEFINE_FUNCTION(T, ccosh##F, hyperbolicCosine(z))                                                \
  DEFINE_FUNCTION(T, ctanh##F, hyperbolicTangent(z))                                               \
  DEFINE_FUNCTION(T, csin##F, overI(hyperbolicSine(timesI(z))))                                    \
  DEFINE_FUNCTION(T, ccos##F, hyperbolicCosine(timesI(z)))                                         \
  DEFINE_FUNCTION(T, ctan##F, overI(hyperbolicTangent(timesI(z))))                                 \
  DEFINE_FUNCTION(T, casin##F, arcSine(z))                                                         \
  DEFINE_FUNCTION(T, cacos##F, arcCosine(z))                                                       \
  DEFINE_FUNCTION(T, catan##F, overI(areaTangent(timesI(z))))                                      \
  DEFINE_FUNCTION(T, casinh##F, overI(arcSine(timesI(z))))                                         \
  DEFINE_FUNCTION(T, cacosh##F, areaCosine(z))                                                     \
  DEFINE_FUNCTION(T, catanh##F, areaTangent(z))                                                    \
  T creal##F(_Complex T z) { return __real__ z; }                                                  \
  T cimag##F(_Complex T z) { return __imag__ z; }                                                  \
  T cabs##F(_Complex T z) { return hypot(__real__ z, __imag__ z); }                                \
  T carg##F(_Complex T z) { return atan2(__imag__ z, __real__ z); }                                \
  _Complex T cpow##F(_Complex T a, _Complex T b) {                                                 \
    const auto result = power<T>({__real__ a, __imag__ a}, {__real__ b, __imag__ b});              \
    return {result.re, result.im};                                                                 \
  }                                                                                                \
  _Complex T __mul##LETTER##c3(T aRe, T aIm, T bRe, T bIm) {                                       \
    const auto result = multiply<T>({aRe, aIm}, {bRe, bIm});                                       \
    return {result.re, result.im};                                                                 \
  }                                                                                                \
  _Complex T __div##LETTER##c3(T aRe, T aIm, T bRe, T bIm) {                                       \
    const auto result = divide<T>({aRe, aIm}, {bRe, bIm});                                         \
    return {result.re, result.im};                                                                 \
  }

extern "C" {
DEFINE_COMPLEX(float, f, s)
DEFINE_COMPLEX(double, , d)
}
