// RUN: %check-pass gpu
// CHECK: load i32, {{.*}} !llvm.access.group
// CHECK-DAG: !"llvm.loop.parallel_accesses"
// CHECK-DAG: !"omp-spirv-overlapped", i32 4

void run(int *a, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    a[i] += 1;
}
