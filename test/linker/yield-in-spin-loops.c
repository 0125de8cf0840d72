// RUN: %check-pass gpu
// CHECK: load volatile
// CHECK: call {{.*}}@__omp_spirv_yield()

void run(volatile int *flag) {
#pragma omp target parallel
  while (*flag == 0) {
  }
}
