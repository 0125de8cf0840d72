// With host floating-point traps on, 100,000 launches work, keep the traps and leak no memory.
// RUN: %offload-cc %s -o %t -lm
// RUN: %run %t
#define _GNU_SOURCE
#include "check.h"

#include <fenv.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { WARM_UP = 10000, LAUNCHES = 100000, TRAPS = FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW };

static long peak_kb(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

int main(void) {
  CHECK(feenableexcept(TRAPS) != -1);
  double total = 0;
  long warm_kb = 0;
#pragma omp target data map(total)
  for (int i = 0; i < LAUNCHES; i++) {
    if (i == WARM_UP)
      warm_kb = peak_kb();
#pragma omp target map(total)
    total += omp_is_initial_device() ? 0 : i / 4.0;
  }
  CHECK(total == (LAUNCHES - 1.0) * LAUNCHES / 8);
  CHECK(fegetexcept() == TRAPS);
  CHECK(peak_kb() - warm_kb < 4096);
}
