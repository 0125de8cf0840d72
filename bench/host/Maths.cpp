// The twins that call libm. g++ compiles this file, because clang knows few of libmvec's functions.
#include "bench/Forms.h"
#include "bench/Functions.h"

// glibc declares the vector forms only under -ffast-math, which would change other results too.
#ifndef __clang__
#define IN_LIBMVEC extern "C" [[gnu::simd("notinbranch")]]
#define UNARY(name)                                                                                \
  IN_LIBMVEC double name(double) noexcept;                                                         \
  IN_LIBMVEC float name##f(float) noexcept;
#define BINARY(name)                                                                               \
  IN_LIBMVEC double name(double, double) noexcept;                                                 \
  IN_LIBMVEC float name##f(float, float) noexcept;
// clang-format off
UNARY(exp) UNARY(exp2) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p)
UNARY(cbrt) UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan)
UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh) UNARY(erf)
UNARY(erfc)
BINARY(pow) BINARY(atan2) BINARY(hypot)
// clang-format on
#endif

            namespace bench {

  template <Function function, class Real>
  void evaluate(Real * values, const Real *xs, const Real *ys, int n) {
#pragma omp parallel for simd
    for (int i = 0; i < n; ++i)
      values[i] = valueOf<function>(xs[i], ys[i]);
  }

  BENCH_FUNCTIONS(BENCH_INSTANTIATE)

  void priceOptions(float *prices, const float *spots, const float *years, int n) {
#pragma omp parallel for simd
    for (int i = 0; i < n; ++i)
      prices[i] = optionPrice(spots[i], years[i]);
  }

  void softmax(float *out, const float *table, int rows, int length) {
#pragma omp parallel for
    for (int row = 0; row < rows; ++row) {
      const int first = row * length;
      float most = -INFINITY;
      float sum = 0;
#pragma omp simd reduction(max : most)
      for (int i = 0; i < length; ++i)
        most = table[first + i] > most ? table[first + i] : most;
#pragma omp simd reduction(+ : sum)
      for (int i = 0; i < length; ++i)
        sum += std::exp(table[first + i] - most);
#pragma omp simd
      for (int i = 0; i < length; ++i)
        out[first + i] = std::exp(table[first + i] - most) / sum;
    }
  }

} // namespace bench
