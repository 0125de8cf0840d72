// RUN: %check-pass program
// CHECK: call {{.*}}@__omp_spirv_combined_team_32(
// CHECK-NOT: call {{.*}}_static_init
// CHECK: call {{.*}}@__omp_spirv_combined_thread_32(

void run(int *a, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    a[i] += 1;
}
