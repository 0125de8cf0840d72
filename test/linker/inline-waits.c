// RUN: %check-pass gpu
// CHECK-NOT: @meet
// CHECK: define {{.*}}.region(
// CHECK-NOT: {{@meet|^define}}
// CHECK: call {{.*}}@__omp_spirv_barrier()
// CHECK-NOT: @meet
__attribute__((noinline)) static void meet(void) {
#pragma omp barrier
}

void run(int *a, int n) {
#pragma omp target parallel
  {
    meet();
    a[0] = n;
  }
}
