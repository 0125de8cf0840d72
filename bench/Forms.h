// The ordinary ways to write a region other than as one flat loop. offload/ has each as it is
// written in OpenMP, and cuda/ and host/ what a programmer there would write for the same work.
// Every call has finished when it returns.
#pragma once

#include "bench/Kernels.h"

#include <utility>

namespace bench {

enum class LoopForm : char {
  Distribute,
  DistributeSimd,
  WithoutTeams,
  InsideTarget,
  Dynamic,
  Guided
};
/// y = 2 x + 1.
void scale(LoopForm form, float *y, const float *x, int n);

enum class RowForm : char { ParallelFor, Simd, Loop };
void sumRows(RowForm form, float *sums, const float *table, int rows, int length);
void softmax(float *out, const float *table, int rows, int length);

/// Adds the counts of the values to `bins`, which is host memory.
void countValues(int *bins, int count, const int *values, int n);

/// Adds the step's number to each element, in one launch a step.
void timeLoop(float *x, int n, int steps);

/// The elements and steps of the time loop that goes with arrays of 2^scale floats.
inline std::pair<int, int> timeLoopSize(int scale) {
  return {1 << (scale - 10), 1 << (scale / 3 + 2)};
}

} // namespace bench
