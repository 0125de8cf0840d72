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

  // These start from values other than the identity, and the last has one iteration or none.
#pragma omp target thread_limit(8)
  {
    int sum = 100, pair[2] = {5, 6};
#pragma omp parallel for reduction(inscan, + : sum, pair)
    for (int i = 0; i < count; i++) {
      EXPECT(sum == 100 + i && pair[1] == 6 + 2 * i);
#pragma omp scan exclusive(sum, pair)
      sum++, pair[1] += 2;
    }
#pragma omp parallel num_threads(4)
    {
#pragma omp for reduction(inscan, + : sum)
      for (int i = 0; i < count; i++) {
        sum += 2;
#pragma omp scan inclusive(sum)
        EXPECT(sum == 102 + count + 2 * i);
      }
      EXPECT(sum == 100 + 3 * count);
    }
    for (int end = count - 1; end <= count + 1; end++) {
#pragma omp parallel for reduction(inscan, + : sum)
      for (int i = count; i < end; i++) {
        sum++;
#pragma omp scan inclusive(sum)
      }
    }
    EXPECT(sum == 101 + 3 * count && pair[0] == 5 && pair[1] == 6 + 2 * count);
  }
  VERIFY();
}
