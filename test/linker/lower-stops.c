// RUN: %check-pass gpu
// CHECK-NOT: call {{.*}}@__omp_spirv_stop
// CHECK-NOT: unreachable
// CHECK: call {{.*}}recordFailure
// CHECK-NOT: call {{.*}}@__omp_spirv_stop
// CHECK-NOT: unreachable
#include <stdlib.h>

void run(int n) {
#pragma omp target
  if (n > 0)
    abort();
}
