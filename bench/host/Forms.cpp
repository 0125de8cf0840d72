#include "bench/Forms.h"

namespace bench {

/// Each form meets the plain loop: a host's own dynamic schedule would be far easier to beat.
void scale(LoopForm /*form*/, float *y, const float *x, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    y[i] = 2 * x[i] + 1;
}

void sumRows(RowForm /*form*/, float *sums, const float *table, int rows, int length) {
#pragma omp parallel for
  for (int row = 0; row < rows; ++row) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < length; ++i)
      sum += table[row * length + i];
    sums[row] = sum;
  }
}

void countValues(int *bins, int count, const int *values, int n) {
#pragma omp parallel for reduction(+ : bins[0 : count])
  for (int i = 0; i < n; ++i)
    ++bins[values[i]];
}

void timeLoop(float *x, int n, int steps) {
  for (int step = 0; step < steps; ++step) {
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
      x[i] += static_cast<float>(step);
  }
}

} // namespace bench
