// Each work-item becomes a team, so a team's number is no longer the group's.
// RUN: %check-pass gpu
// CHECK: define {{.*}}@omp_spirv_kernel(
// CHECK-NOT: @__omp_spirv_team_number()
// CHECK: call {{.*}}@__omp_spirv_work_item()
// CHECK-NOT: call {{.*}}@__omp_spirv_team_number()

void run(int *a, int n) {
#pragma omp target teams distribute
  for (int i = 0; i < n; i++)
    a[i] += 1;
}
