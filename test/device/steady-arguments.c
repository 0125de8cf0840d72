// A kernel that gets a version for its steady arguments gives the same bits before and after, and
// right results once they change.
// REQUIRES: cuda
// RUN: rm -rf %t.cache
// RUN: %offload-cc %s -o %t -lm
// RUN: %run env LIBOMPTARGET_SPIRV_CACHE_DIR=%t.cache LIBOMPTARGET_SPIRV_BUILD_THREADS=1 %t
// RUN: ls %t.cache/*.kernel
#include "check.h"

#include <math.h>
#include <omp.h>

#define TERM(i, j) ((i) * (long)(j) / wide + ((i) + small) % width + medium)

static float sumRows(int rows, int width, signed char small, short medium, long wide) {
  float sum = 0;
  long total = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum, total)
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < width; j++) {
      total += omp_is_initial_device() ? 0 : TERM(i, j);
      sum += sinf((float)i * 0.1F + (float)j) / (float)width;
    }
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < width; j++)
      total -= TERM(i, j);
  CHECK(total == 0);
  return sum;
}

int main(void) {
  const float first = sumRows(10000, 5, -100, -30000, -7);
  for (const double start = omp_get_wtime(); omp_get_wtime() - start < 4;)
    CHECK(sumRows(10000, 5, -100, -30000, -7) == first);
  sumRows(10001, 5, -100, -30000, -7);
  sumRows(10000, 6, -100, -30000, -7);
  sumRows(10000, 5, 100, -30000, -7);
  sumRows(10000, 5, -100, 30000, -7);
  sumRows(10000, 5, -100, -30000, -7 - (1L << 32));
  CHECK(sumRows(10000, 5, -100, -30000, -7) == first);
}
