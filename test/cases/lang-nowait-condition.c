// A construct whose `nowait` has a false condition is over when the next statement starts.
// RUN: %offload-cc -fopenmp-version=60 %s -o %t && %run %t
#include "check.h"

#include <omp.h>

enum { n = 64 };

int main(void) {
  int defer = 0, values[n] = {0}, wrong = -1;
#pragma omp target parallel nowait(defer) map(defer, values) map(from : wrong)
  {
#pragma omp for nowait(defer) schedule(static, 1)
    for (int i = 0; i < n; i++)
      values[i] = i + omp_is_initial_device();
#pragma omp masked
    {
      wrong = 0;
      for (int i = 0; i < n; i++)
        wrong += values[i] != i;
    }
  }
  CHECK(wrong == 0);
}
