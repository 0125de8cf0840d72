// RUN: %check-pass gpu
// CHECK-NOT: alloca
// CHECK: @__omp_spirv_local_memory()
#include "Inputs/team-array.h"

void run(int *a, int n) { exchange(a, n); }
