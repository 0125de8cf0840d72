// RUN: %check-pass gpu
// CHECK: define {{.*}}@omp_spirv_kernel(
// CHECK-NOT: alloca
// CHECK: call {{.*}}.region(
#include <omp.h>

void run(int *a) {
#pragma omp target teams
  {
    int scale = a[0];
#pragma omp parallel
    a[1 + omp_get_thread_num()] = scale;
  }
}
