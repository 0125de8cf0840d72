// RUN: %check-pass gpu
// CHECK-NOT: alloca
// CHECK: @__omp_spirv_local_memory()
#include <omp.h>

void run(int *a, int n) {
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
