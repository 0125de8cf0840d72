// The counters of a collapsed nest end as in the sequential program, also where the inner bounds
// use an outer counter.
// RUN: %offload-cc -Wno-pass-failed %s -o %t
// RUN: %run %t
#include "Inputs/expect.h"

int main(int argc, char **argv) {
  (void)argv;
  const int rows = 9 + argc;
  int row = -1, middle = -1, column = -1, visits = 0;
#pragma omp target parallel for collapse(3) lastprivate(row, middle, column) reduction(+ : visits)
  for (row = 0; row < rows; row++)
    for (middle = 0; middle < 2; middle++)
      for (column = row; column < 12; column++)
        visits++;
  int shrinking = -1, falling = -1, square = -1;
#pragma omp target teams distribute parallel for collapse(2) lastprivate(shrinking)
  for (int outer = 0; outer < rows; outer += 2)
    for (shrinking = 0; shrinking < rows - outer; shrinking += 3)
      ;
#pragma omp target simd collapse(2) lastprivate(falling)
  for (int outer = rows; outer > 3; outer--)
    for (falling = 2 * outer; falling >= outer; falling--)
      ;
  // No bound depends on a counter.
#pragma omp target parallel for collapse(2) lastprivate(square)
  for (int outer = 0; outer < rows; outer++)
    for (square = 1; square < rows; square += 4)
      ;
#pragma omp target
  {
    EXPECT(row == 10 && middle == 2 && column == 12 && visits == 150);
    EXPECT(shrinking == 3);
    EXPECT(falling == 3);
    EXPECT(square == 13);
    int inTasks = -1;
#pragma omp taskloop simd lastprivate(inTasks) num_tasks(3)
    for (inTasks = rows; inTasks > 0; inTasks -= 4)
      ;
    EXPECT(inTasks == -2);
  }
  VERIFY();
}
