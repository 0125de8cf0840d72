// A CUDA-style kernel: a team array, and a barrier between writing and reading it.
#pragma once

#include <omp.h>

static inline void exchange(int *a, int n) {
#pragma omp target teams thread_limit(64)
  {
    int shared[64];
#pragma omp parallel
    {
      shared[omp_get_thread_num()] = n;
#pragma omp barrier
      a[omp_get_thread_num()] = shared[n];
    }
  }
}
