// Recursive functions, recursive tasks, task dependences and taskloop run on the device.
// RUN: %offload-cc %s -o %t -lm
// RUN: %run %t
#include "check.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static int choose(int n, int k) {
  return k == 0 || k == n ? 1 : choose(n - 1, k - 1) + choose(n - 1, k);
}

static long range_sum(int lo, int hi) {
  if (hi - lo == 1)
    return lo;
  long left, right;
#pragma omp task shared(left)
  left = range_sum(lo, (lo + hi) / 2);
#pragma omp task shared(right)
  right = range_sum((lo + hi) / 2, hi);
#pragma omp taskwait
  return left + right;
}

int main(void) {
  int row[11] = {0}, x = 1, on_host = 1;
  long sum = 0;
#pragma omp target parallel num_threads(8) map(row, x, on_host, sum)
#pragma omp single
  {
    on_host = omp_is_initial_device();
    sum = range_sum(0, 50);
#pragma omp task depend(out : x)
    x += 4;
#pragma omp task depend(inout : x)
    x *= 3;
#pragma omp taskloop grainsize(2)
    for (int k = 0; k <= 10; k++)
      row[k] = choose(10, k);
  }

  CHECK(!on_host && sum == 49 * 50 / 2 && x == 15);
  for (int k = 0, want = 1; k <= 10; want = want * (10 - k) / (k + 1), k++)
    CHECK(row[k] == want);
}
