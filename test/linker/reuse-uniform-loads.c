// RUN: %check-pass gpu
// CHECK: define {{.*}}.region(
// CHECK: load i32
// CHECK-NOT: load i32
// CHECK: @__omp_spirv_barrier()
// CHECK: load i32
#include <omp.h>

void run(int *a, const int *table, int n) {
#pragma omp target parallel
  {
    const int self = omp_get_thread_num();
    a[self] = table[3] + 1;
    a[self + n] = table[3];
#pragma omp barrier
    a[self] = table[3] + 1;
  }
}
