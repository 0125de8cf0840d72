// RUN: %check-pass gpu
// CHECK: define {{.*}}@omp_spirv_kernel(i64 %{{[^,]*}}, i64 %{{[^,]*}}, i64 %{{[^,]*}}, i64 %{{[^,]*}})
// CHECK-DAG: BuiltInLocalInvocationId
// CHECK-DAG: BuiltInWorkgroupId

void run(int *a, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    a[i] += 1;
}
