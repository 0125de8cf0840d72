// Combined loops visit each iteration once: odd bounds, steps, empty ranges, collapse, lastprivate.
// RUN: %offload-cc %s -o %t -lm
// RUN: %run %t
#include "check.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 5003, X = 7, Y = 13, Z = 29 };
static int got[N], want[N], cube[X][Y][Z];

static void strided(int first, int end, int step) {
#pragma omp target teams distribute parallel for map(got)
  for (int i = first; i < end; i += step)
    got[i] += omp_is_initial_device() ? 0 : i + 1;
  for (int i = first; i < end; i += step)
    want[i] += i + 1;
}

int main(void) {
  strided(0, N, 1);
  strided(17, 4000, 7);
  strided(5, 6, 3);
  strided(9, 9, 1);

  int last = -1;
#pragma omp target teams distribute parallel for map(got, last) lastprivate(last)
  for (long i = N - 1; i >= 10; i -= 3) {
    got[i] -= !omp_is_initial_device();
    last = i;
  }
  for (long i = N - 1; i >= 10; i -= 3)
    want[i] -= 1;
  CHECK(last == 10);
  for (int i = 0; i < N; i++)
    CHECK(got[i] == want[i]);

#pragma omp target teams distribute parallel for collapse(3) map(cube)
  for (int x = 0; x < X; x++)
    for (unsigned y = 0; y < Y; y++)
      for (int z = Z - 1; z >= 0; z--)
        cube[x][y][z] += (x * Y + y) * Z + z + omp_is_initial_device();
  for (int i = 0; i < X * Y * Z; i++)
    CHECK(cube[i / (Y * Z)][i / Z % Y][i % Z] == i);
}
