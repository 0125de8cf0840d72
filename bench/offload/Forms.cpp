#include "bench/Forms.h"

namespace bench {

void scale(LoopForm form, float *y, const float *x, int n) {
  switch (form) {
  case LoopForm::Distribute:
#pragma omp target teams distribute
    for (int i = 0; i < n; ++i)
      y[i] = 2 * x[i] + 1;
    break;
  case LoopForm::DistributeSimd:
#pragma omp target teams distribute simd
    for (int i = 0; i < n; ++i)
      y[i] = 2 * x[i] + 1;
    break;
  case LoopForm::WithoutTeams:
#pragma omp target parallel for
    for (int i = 0; i < n; ++i)
      y[i] = 2 * x[i] + 1;
    break;
  case LoopForm::InsideTarget:
#pragma omp target
  {
#pragma omp parallel
#pragma omp for
    for (int i = 0; i < n; ++i)
      y[i] = 2 * x[i] + 1;
  } break;
  case LoopForm::Guided:
#pragma omp target teams distribute parallel for schedule(guided)
    for (int i = 0; i < n; ++i)
      y[i] = 2 * x[i] + 1;
    break;
  case LoopForm::Dynamic:
#pragma omp target teams distribute parallel for schedule(dynamic)
    for (int i = 0; i < n; ++i)
      y[i] = 2 * x[i] + 1;
  }
}

void sumRows(RowForm form, float *sums, const float *table, int rows, int length) {
  switch (form) {
  case RowForm::ParallelFor:
#pragma omp target teams distribute
    for (int row = 0; row < rows; ++row) {
      float sum = 0;
#pragma omp parallel for reduction(+ : sum)
      for (int i = 0; i < length; ++i)
        sum += table[row * length + i];
      sums[row] = sum;
    }
    break;
  case RowForm::Simd:
#pragma omp target teams distribute parallel for
    for (int row = 0; row < rows; ++row) {
      float sum = 0;
#pragma omp simd reduction(+ : sum)
      for (int i = 0; i < length; ++i)
        sum += table[row * length + i];
      sums[row] = sum;
    }
    break;
  case RowForm::Loop:
#pragma omp target teams loop
    for (int row = 0; row < rows; ++row) {
      float sum = 0;
#pragma omp loop reduction(+ : sum)
      for (int i = 0; i < length; ++i)
        sum += table[row * length + i];
      sums[row] = sum;
    }
  }
}

void softmax(float *out, const float *table, int rows, int length) {
#pragma omp target teams distribute
  for (int row = 0; row < rows; ++row) {
    const int first = row * length;
    float most = -INFINITY;
    float sum = 0;
#pragma omp parallel for reduction(max : most)
    for (int i = 0; i < length; ++i)
      most = std::fmax(most, table[first + i]);
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < length; ++i)
      sum += std::exp(table[first + i] - most);
#pragma omp parallel for
    for (int i = 0; i < length; ++i)
      out[first + i] = std::exp(table[first + i] - most) / sum;
  }
}

void countValues(int *bins, int count, const int *values, int n) {
#pragma omp target teams distribute parallel for reduction(+ : bins[0 : count])
  for (int i = 0; i < n; ++i)
    ++bins[values[i]];
}

void timeLoop(float *x, int n, int steps) {
  for (int step = 0; step < steps; ++step) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; ++i)
      x[i] += static_cast<float>(step);
  }
}

} // namespace bench
