// Only OpenMP's reductions may be reordered: a user's own sum is right to the bit.
// RUN: %offload-cc %s -o %t -ffp-contract=off -lm
// RUN: %run %t
#include "check.h"

#include <math.h>
#include <omp.h>

enum { Rows = 67, Columns = 1003 };

static float row_sum(const float *row) {
  float sum = 0;
  for (int i = 0; i < Columns; i++)
    sum += row[i] / 3 * sqrtf(fabsf(row[i]));
  return sum;
}

int main(void) {
  static float values[Rows][Columns];
  float sums[Rows], total = 0;
  for (int i = 0; i < Rows * Columns; i++)
    values[i / Columns][i % Columns] = ldexpf((float)(i * 7919L % 1009 - 504), i % 23);
#pragma omp target teams distribute parallel for reduction(+ : total)
  for (int row = 0; row < Rows; row++) {
    sums[row] = row_sum(values[row]);
    total += omp_is_initial_device() ? 0 : 1;
  }
  CHECK(total == Rows);
  for (int row = 0; row < Rows; row++)
    CHECK(sums[row] == row_sum(values[row]));

  // With one thread, a sum needs no reduction clause.
  total = 0;
#pragma omp target map(total)
  {
    float sum = 0;
#pragma omp parallel for num_threads(1)
    for (int i = 0; i < Columns; i++)
      sum += values[1][i] / 3 * sqrtf(fabsf(values[1][i]));
    total = omp_is_initial_device() ? 0 : sum;
  }
  CHECK(total == row_sum(values[1]));
}
