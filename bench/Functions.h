// Loops that do little but call one function of libm. offload/ and host/ each implement them.
// Every call has finished when it returns.
#pragma once

#include "bench/Kernels.h"

// clang-format off
/// X(name, its value for x and y, which lie between 0 and 1)
#define BENCH_FUNCTIONS(X) \
  X(exp, std::exp(20 * x - 10))     X(exp2, std::exp2(20 * x - 10))  X(expm1, std::expm1(x - y)) \
  X(log, std::log(x))               X(log2, std::log2(x))            X(log10, std::log10(x)) \
  X(log1p, std::log1p(x))           X(pow, std::pow(10 * x, 3 * y))  X(cbrt, std::cbrt(x)) \
  X(sin, std::sin(20 * x))          X(cos, std::cos(20 * x))         X(tan, std::tan(x + 3)) \
  X(asin, std::asin(x))             X(acos, std::acos(x))            X(atan, std::atan(4 * x)) \
  X(atan2, std::atan2(y, 2 * x - 1)) X(sinh, std::sinh(4 * x))       X(cosh, std::cosh(4 * x)) \
  X(tanh, std::tanh(4 * x))         X(asinh, std::asinh(4 * x))      X(acosh, std::acosh(x + 2)) \
  X(atanh, std::atanh(x))           X(erf, std::erf(3 * x))          X(erfc, std::erfc(4 * x - 1)) \
  X(hypot, std::hypot(x, y))        X(rsqrt, 1 / std::sqrt(x))       X(fmax, std::fmax(x, y)) \
  X(fma, std::fma(x, y, x))         X(floor, std::floor(8 * x))      X(round, std::round(8 * x))
// clang-format on

namespace bench {

#define BENCH_ENUMERATOR(name, value) name,
enum class Function : char { BENCH_FUNCTIONS(BENCH_ENUMERATOR) };
#undef BENCH_ENUMERATOR

template <Function function, class Real>
Real valueOf(Real x, Real y) {
#define BENCH_VALUE(name, value)                                                                   \
  if constexpr (function == Function::name)                                                        \
    return value;
  BENCH_FUNCTIONS(BENCH_VALUE)
#undef BENCH_VALUE
}

template <Function function, class Real>
void evaluate(Real *values, const Real *xs, const Real *ys, int n);

#define BENCH_INSTANTIATE(name, value)                                                             \
  template void evaluate<Function::name>(float *, const float *, const float *, int);              \
  template void evaluate<Function::name>(double *, const double *, const double *, int);

} // namespace bench
