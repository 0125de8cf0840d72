// RUN: env LINK_OPTION=--sanitize %check-pass cpu
// The team's array is checked against its 24 bytes from inside the region, and not in the table.
// CHECK-NOT: call {{.*}}@__omp_spirv_check(
// CHECK: call {{.*}}@__omp_spirv_outside({{.*}}, i64 24)
// CHECK-NOT: call {{.*}}@__omp_spirv_check(
#include <omp.h>

void run(void) {
#pragma omp target teams
  {
    volatile int tile[6];
#pragma omp parallel
    tile[omp_get_thread_num()] = 1;
  }
}
