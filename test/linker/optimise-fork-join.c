// RUN: %check-pass gpu
// CHECK: define {{.*}}@omp_spirv_kernel(
// CHECK-NOT: alloca
// CHECK: store i32 45,

void run(int *a) {
#pragma omp target
  {
    int sum = 0;
    for (int i = 0; i < 10; i++)
      sum += i;
    a[0] = sum;
  }
}
