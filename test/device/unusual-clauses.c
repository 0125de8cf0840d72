// Clauses that clang alone loses or cannot compile.
// RUN: %offload-cc -fopenmp-version=51 %s -o %t
// RUN: %run %t
#include "Inputs/expect.h"

int main(int argc, char **argv) {
  (void)argv;
  // The body never names the step.
  int step = -1 - argc, position = 5;
#pragma omp target parallel for linear(position : step)
  for (int i = 0; i < 9; i++) {
    EXPECT(position == 5 - 2 * i);
    position -= 2;
  }
  VERIFY();
  CHECK(position == -13);

  // These clauses map their variables by themselves.
  double last = 0;
  int counter = 0, both = 4;
#pragma omp target teams distribute parallel for lastprivate(last, counter) nowait
  for (counter = 0; counter < 90 * argc; counter += 7)
    last = counter + !omp_is_initial_device();
#pragma omp target parallel for firstprivate(both) lastprivate(both) num_threads(1)
  for (int i = 0; i < 5; i++)
    both += i;
#pragma omp taskwait
  CHECK(last == 85 && counter == 91 && both == 14);

  // Each team has its own latest assignment, and so has each run of the loop.
#pragma omp target teams distribute
  for (int row = 0; row < 20; row++)
    for (int limit = 60; limit >= 0; limit -= 30) {
      int found = -1;
#pragma omp parallel for lastprivate(conditional : found) num_threads(7)
      for (int i = 0; i < 100; i++)
        if (i < limit && i % 20 == row)
          found = i;
      EXPECT(found == (limit == 0 ? -1 : row + (limit - 1 - row) / 20 * 20));
    }
  VERIFY();

#pragma omp target
  {
    long offset = 0;
#pragma omp parallel for simd linear(offset : step * 2)
    for (int i = 0; i < 9; i++)
      offset -= 4;
    EXPECT(offset == -36);

    int ends = 0;
#pragma omp simd if (simd : argc > 1) reduction(+ : ends)
    for (int i = 1; i < 5; i++) {
      int row[i + argc];
      row[i] = i;
      if (i == 2)
        goto skip;
      ends += row[i];
    skip:;
    }
    EXPECT(ends == 8);

    int swapped = 1;
#pragma omp atomic compare weak
    if (swapped == argc) {
      swapped = 7;
    }
    EXPECT(swapped == 7);

    int bins[5] = {0, 10}, used = 2 + argc;
#pragma omp taskloop simd reduction(+ : bins[1 : used])
    for (int i = 0; i < 300; i++)
      bins[1 + i % used]++;
#pragma omp taskgroup task_reduction(+ : bins[0 : used])
    {
#pragma omp task in_reduction(+ : bins[0 : used])
      bins[used - 2]++;
    }
    EXPECT(bins[0] == 0 && bins[1] == 111 && bins[3] == 100);
  }
  VERIFY();
}
