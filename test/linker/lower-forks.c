// RUN: %check-pass gpu
// CHECK: define {{.*}}@omp_spirv_kernel(
// CHECK-NOT: .region(
// CHECK: @__omp_spirv_group_barrier()
#include "Inputs/team-array.h"

void run(int *a, int n) { exchange(a, n); }
