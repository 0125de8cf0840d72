#include "bench/Functions.h"

namespace bench {

template <Function function, class Real>
void evaluate(Real *values, const Real *xs, const Real *ys, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; ++i)
    values[i] = valueOf<function>(xs[i], ys[i]);
}

BENCH_FUNCTIONS(BENCH_INSTANTIATE)

} // namespace bench
