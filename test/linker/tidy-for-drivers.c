// RUN: %check-pass cpu
// CHECK: define {{.*}}spir_kernel void @omp_run_l{{[0-9]+}}({{.*}} !reqd_work_group_size
// CHECK-NOT: !tbaa

void run(int *a, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    a[i] += 1;
}
