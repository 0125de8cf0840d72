// Ordered regions under each schedule, dependences between iterations, and scans.
// RUN: %offload-cc %s -o %t -fopenmp-version=52
// RUN: %run %t
#include "Inputs/expect.h"

int main(void) {
  enum { N = 37, Side = 9 };
  const omp_sched_t kinds[] = {omp_sched_static, omp_sched_dynamic, omp_sched_guided};
#pragma omp target thread_limit(6)
  {
    for (int kind = 0; kind < 3; kind++) {
      int next = 0;
      omp_set_schedule(kinds[kind], kind);
#pragma omp parallel for ordered schedule(runtime)
      for (int i = 0; i < N; i++) {
        if (i % 3 != 0)
          continue;
#pragma omp ordered
        EXPECT(3 * next++ == i);
      }
      EXPECT(next == 13);
    }

    int paths[Side][Side];
#pragma omp parallel for ordered(2) schedule(static, 1)
    for (int row = 0; row < Side; row++)
      for (int column = 0; column < Side; column++) {
#pragma omp ordered doacross(sink : row - 1, column) doacross(sink : row, column - 1)
        paths[row][column] =
            row * column == 0 ? 1 : paths[row - 1][column] + paths[row][column - 1];
#pragma omp ordered doacross(source:)
      }
    EXPECT(paths[8][8] == 12870);
  }
  VERIFY();

#pragma omp target
  {
    int sum = 0, sums[N];
#pragma omp simd reduction(inscan, + : sum)
    for (int i = 0; i < N; i++) {
      sums[i] = sum;
#pragma omp scan exclusive(sum)
      sum += i;
    }
    EXPECT(sums[N - 1] == 35 * 36 / 2 && sum == 36 * 37 / 2);
  }
  VERIFY();
}
