// RUN: %check-pass cpu
// CHECK: row:
// CHECK: srem i32
// CHECK: column{{.*}} = phi

void run(float *a, const float *b, int n, int width) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    a[i] = b[i % width];
}
