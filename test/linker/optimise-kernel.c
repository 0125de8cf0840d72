// RUN: %check-pass gpu
// CHECK-NOT: @__omp_spirv_granted_threads
// CHECK: store i32 %add
// CHECK-NOT: @__omp_spirv_granted_threads

void run(int *a, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    a[i] += 1;
}
