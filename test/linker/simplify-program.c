// RUN: %check-pass program
// CHECK-NOT: call {{.*}}@__omp_spirv_reduce_team
// CHECK: call {{.*}}@__omp_spirv_reduction_record(i64 4,
// CHECK-NOT: call {{.*}}@__omp_spirv_reduce_team

void run(int *a, int n) {
#pragma omp target teams distribute parallel for reduction(+ : n)
  for (int i = 0; i < 999; i++)
    n += a[i];
}
