// The source of format-2.image, which must never be made again: it stands for users' executables.
// In the GPU shape the first kernel forms its own teams, and the second has no loop.
#include <math.h>

void sumRows(long *sums, int rows) {
#pragma omp target teams distribute is_device_ptr(sums)
  for (int row = 0; row < rows; row++) {
    long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i <= row; i++)
      sum += i ^ 1;
    sums[row] = sum;
  }
}

void addRoots(long *sums, int rows) {
#pragma omp target teams distribute parallel for is_device_ptr(sums)
  for (int row = 0; row < rows; row++)
    sums[row] +=
        lround(exp(log(row + 1.0)) * (pow(sin(row), 2) + pow(cos(row), 2)) + tanh(-row - 9.0));
}
