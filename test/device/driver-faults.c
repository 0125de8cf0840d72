// Loops that the CPU drivers' own optimisers get wrong, unless they are told to leave them alone.
// REQUIRES: O2
// EVERY-CONFIGURATION
// RUN: %offload-cc %s -o %t
// RUN: %run %t
#include "Inputs/expect.h"

static long fibonacci(int n) {
  long a = 1, b = 1;
  if (n >= 2) {
#pragma omp task shared(a)
    a = fibonacci(n - 1);
#pragma omp task shared(b)
    b = fibonacci(n - 2);
#pragma omp taskwait
  }
  return n < 2 ? n : a + b;
}

int main(int argc, char **argv) {
  (void)argv;
  int chain[200] = {0};
#pragma omp target map(chain)
  {
#pragma clang loop vectorize(disable)
    for (int i = 0; i < 192 * argc; i++)
      chain[i + 8] = chain[i] + !omp_is_initial_device();
  }
  CHECK(chain[199] == 24);

  long cells[40] = {0};
#pragma omp target
  {
#pragma omp parallel num_threads(12 + argc)
    for (int round = 0; round <= argc; round++) {
#pragma omp for collapse(2) schedule(dynamic, 2)
      for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4 + argc; column++)
          cells[row * 5 + column]++;
#pragma omp for nowait
      for (int i = 0; i < 19 + argc; i++)
        cells[20 + i] += cells[19 - i];
#pragma omp barrier
    }
    int squares[17] = {0};
    for (int i = 0; i < 17; i++)
      squares[(argc + i * i) % 17]++;
    EXPECT(cells[0] == 2 && cells[39] == 3 && squares[argc] == 1);
  }
  VERIFY();

#pragma omp target teams distribute
  for (int row = 0; row < 5; row++) {
    int sum = 0, spread = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 50 * argc; i++)
      sum += row;
#pragma omp parallel for reduction(+ : spread)
    for (int i = 0; i < 50 * argc; i++)
      spread += sum - i;
    EXPECT(spread == 2500 * row - 1225);
  }
  VERIFY();

#pragma omp target parallel
#pragma omp single
  EXPECT(fibonacci(9 + argc) == 55);
  VERIFY();
}
