// RUN: %check-pass gpu
// CHECK: call {{.*}}@__omp_spirv_stack_push(
static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

void run(int *a, int n) {
#pragma omp target
  a[0] = fibonacci(n);
}
