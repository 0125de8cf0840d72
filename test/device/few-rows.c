// Rows whose lengths are in memory, from far fewer than a device has room for to far more. With one
// thread, each element may use the one before it.
// RUN: %offload-cc %s -o %t
// RUN: %run %t
#include "check.h"

#include <omp.h>
#include <stdlib.h>

static void fill(int rows, int length, int threads) {
  int *starts = calloc(rows + 1, sizeof(int));
  for (int row = 0; row < rows; row++)
    starts[row + 1] = starts[row] + length + (row % 3);
  const int n = starts[rows];
  const int back = threads == 1 ? 1 : 0;
  int *cells = calloc(n, sizeof(int));
  long total = 0;
#pragma omp target teams distribute map(to : starts[0 : rows + 1]) map(cells[0 : n])               \
    reduction(+ : total)
  for (int row = 0; row < rows; row++) {
    int *own = cells + starts[row];
    const int count = starts[row + 1] - starts[row];
    const int step = omp_is_initial_device() ? 0 : 1;
#pragma omp parallel for num_threads(threads)
    for (int i = 1; i < count; i++)
      own[i] = own[i - back] + step;
    long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < count; i++)
      sum += own[i];
    total += sum;
  }
  long expected = 0;
  for (int row = 0; row < rows; row++) {
    const long last = length + (row % 3) - 1;
    expected += back ? last * (last + 1) / 2 : last;
  }
  CHECK(total == expected);
  free(cells);
  free(starts);
}

static void scale(int rows, int length) {
  const int n = rows * length;
  int *cells = calloc(n, sizeof(int));
#pragma omp target teams distribute parallel for map(cells[0 : n])
  for (int row = 0; row < rows; row++) {
#pragma omp simd
    for (int i = 0; i < length; i++)
      cells[(row * length) + i] += row + i;
  }
  for (int i = 0; i < n; i++)
    CHECK(cells[i] == (i / length) + (i % length));
  free(cells);
}

int main(void) {
  const int shapes[][2] = {{1, 5000}, {7, 20}, {150, 300}, {600, 3000}, {9000, 70}};
  for (int shape = 0; shape < 5; shape++) {
    fill(shapes[shape][0], shapes[shape][1], 1);
    fill(shapes[shape][0], shapes[shape][1], 96);
    scale(shapes[shape][0], shapes[shape][1]);
  }
}
