// Eight host threads offload at once; then eight nowait chains keep their depend order.
// RUN: %offload-cc %s -o %t -lm
// RUN: %run %t
#include "check.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { LANES = 8, N = 400, STEPS = 20 };
static unsigned lane[LANES][N];

int main(void) {
#pragma omp parallel for num_threads(LANES)
  for (int l = 0; l < LANES; l++) {
    unsigned *v = lane[l];
    for (int step = 0; step < STEPS; step++) {
#pragma omp target teams distribute parallel for map(v[ : N]) num_teams(2) thread_limit(8)
      for (int i = 0; i < N; i++)
        v[i] = 3 * v[i] + l + i + omp_is_initial_device();
    }
  }

  for (int l = 0; l < LANES; l++) {
    unsigned *v = lane[l];
#pragma omp target enter data map(to : v[ : N]) nowait depend(out : v[0])
    for (int step = 0; step < STEPS; step++) {
#pragma omp target map(v[ : N]) nowait depend(inout : v[0])
      for (int i = 0; i < N; i++)
        v[i] = 5 * v[i] + step + omp_is_initial_device();
    }
#pragma omp target exit data map(from : v[ : N]) nowait depend(inout : v[0])
  }
#pragma omp taskwait

  for (int l = 0; l < LANES; l++)
    for (int i = 0; i < N; i++) {
      unsigned want = 0;
      for (int step = 0; step < STEPS; step++)
        want = 3 * want + l + i;
      for (int step = 0; step < STEPS; step++)
        want = 5 * want + step;
      CHECK(lane[l][i] == want);
    }
}
