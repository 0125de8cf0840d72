// RUN: %check-pass gpu
// CHECK: switch i32
// CHECK-NEXT: i32 32, label
// CHECK-NEXT: i32 256, label

void run(float *table, int rows, int length, int threads) {
#pragma omp target teams distribute
  for (int row = 0; row < rows; row++) {
#pragma omp parallel for num_threads(threads)
    for (int i = 0; i < length; i++)
      table[row * length + i] *= 2;
  }
}
