// RUN: %check-pass program
// CHECK: define {{.*}}_omp_outlined_omp_outlined({{.*}} #[[BODY:[0-9]+]] {
// CHECK: attributes #[[BODY]] = {{.*}}"omp-spirv-anonymous"
// CHECK: "omp-spirv-shared-out"

void run(int *a, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    a[i] += 1;
}
