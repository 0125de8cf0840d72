// <cmath> in float and double agrees with the host's, at special values too.
// RUN: %offload-cxx -std=c++20 %s -o %t
// RUN: %run %t
#include "Inputs/agree.h"

#include <cmath>
#include <limits>

constexpr int inputs = 11;

template <class T>
void compute(int index, T *out) {
  using namespace std;
  constexpr T infinity = numeric_limits<T>::infinity();
  const T values[inputs] = {0, -T(0), 0.3, -0.75, 1, 2.5, -7.25, 30, infinity, -infinity, NAN};
  const T x = values[index / inputs], y = values[index % inputs];
  int exponent = 0, quotient = 0;
  T whole = 0;
  for (const T result : {sin(x),
                         cos(x),
                         tan(x),
                         asin(x),
                         acos(x),
                         atan(x),
                         atan2(x, y),
                         sinh(x),
                         cosh(x),
                         tanh(x),
                         asinh(x),
                         acosh(x),
                         atanh(x),
                         exp(x),
                         exp2(x),
                         expm1(x),
                         log(x),
                         log2(x),
                         log10(x),
                         log1p(x),
                         logb(x),
                         sqrt(x),
                         cbrt(x),
                         hypot(x, y),
                         pow(x, y),
                         erf(x),
                         erfc(x),
                         tgamma(x),
                         lgamma(abs(x)),
                         ceil(x),
                         floor(x),
                         trunc(x),
                         round(x),
                         rint(x),
                         nearbyint(x),
                         fmod(x, y),
                         remainder(x, y),
                         remquo(x, y, &quotient),
                         copysign(x, y),
                         nextafter(x, y),
                         fdim(x, y),
                         fmax(x, y),
                         fmin(x, y),
                         fma(x, y, x),
                         ldexp(x, index - 60),
                         scalbn(x, 3),
                         frexp(x, &exponent),
                         modf(x, &whole),
                         T(ilogb(x)),
                         T(fpclassify(x)),
                         T(isfinite(x) ? lround(x) + 100 * lrint(x) : 0)})
    *out++ = result;
  *out++ = whole;
  *out++ = isfinite(x) ? exponent : 0;
  *out++ = isfinite(x) && isnormal(y) ? quotient % 8 : 0;
}

template <class T>
void check() {
  // OpenCL allows the least accurate of these functions 16 units in the last place.
  checkAgainstHost<T, 54, compute<T>>(inputs * inputs, [](T host, T device) {
    return host == device || (std::isnan(host) && std::isnan(device)) ||
           (std::isfinite(host) &&
            std::abs(host - device) <= 17 * std::numeric_limits<T>::epsilon() * std::abs(host));
  });
}

int main() {
  check<float>();
  check<double>();
}
