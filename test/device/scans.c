// Inclusive and exclusive scans of a worksharing loop.
// RUN: %offload-cc %s -o %t -lm
// RUN: %run %t
#include "Inputs/expect.h"

int main(void) {
  enum { N = 100 };
  int count = 77;
#pragma omp target thread_limit(8)
  {
    int sum = 0, most = 0, sums[N], maxima[N];
#pragma omp parallel for reduction(inscan, + : sum)
    for (int i = 0; i < count; i++) {
      sum += i;
#pragma omp scan inclusive(sum)
      sums[i] = sum;
    }
#pragma omp parallel for simd reduction(inscan, max : most)
    for (int i = 0; i < count; i++) {
      maxima[i] = most;
#pragma omp scan exclusive(most)
      most = most > i % 50 ? most : i % 50;
    }
    for (int i = 1; i < count; i++) {
      EXPECT(sums[i] == i * (i + 1) / 2);
      EXPECT(maxima[i] == (i > 50 ? 49 : i - 1));
    }
    EXPECT(sum == sums[count - 1]);
  }
  VERIFY();
}
