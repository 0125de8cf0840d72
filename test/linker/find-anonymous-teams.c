// RUN: %check-pass program
// CHECK: call {{.*}}@__omp_spirv_spread_32(
// CHECK: "omp-spirv-anonymous-teams"="1"

void spread(int *a, int n) {
#pragma omp target parallel for
  for (int i = 0; i < n; i++)
    a[i] += 1;
}

void distribute(int *a, int n) {
#pragma omp target teams distribute
  for (int i = 0; i < n; i++)
    a[i] += 1;
}
