// A brief region may run on the calling thread. It still waits for the regions before it, and
// neither obeys nor changes that thread's floating-point state.
// RUN: %offload-cc %s -o %t -lm
// RUN: %run %t
#define _GNU_SOURCE
#include "check.h"

#include <fenv.h>
#include <math.h>
#include <omp.h>

enum { Short = 100, Long = 1 << 20 };

static float values[Long];

static void divide(int n, float dividend, float divisor) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    values[Long - 1 - i] = (values[Long - 1 - i] + dividend) / divisor;
}

int main(void) {
  int onHost = 1;
#pragma omp target map(from : onHost)
  onHost = omp_is_initial_device();
  CHECK(!onHost);

  float expected = 0;
  for (int step = 0; step < 40; step++)
    expected = (expected + step) / 3;
#pragma omp target data map(values)
  for (int step = 0; step < 40; step++)
    divide(step % 4 == 0 ? Long : Short, step, 3);
  CHECK(values[Long - 1] == expected);

  values[Long - 1] = 0;
  fesetround(FE_DOWNWARD);
  feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(FE_DIVBYZERO);
  divide(Short, 1, 3);
  const float third = values[Long - 1];
  divide(Short, 1, 0);
  CHECK(fetestexcept(FE_DIVBYZERO) == 0 && fegetround() == FE_DOWNWARD);
  CHECK(third == 0x1.555556p-2F && isinf(values[Long - 1]));
}
