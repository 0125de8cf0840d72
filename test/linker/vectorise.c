// RUN: %check-pass cpu
// CHECK: load <16 x i32>
// CHECK: store <16 x i32>

void run(int *a, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    a[i] += 1;
}
