// Array sections, reference counts, always and target update copy exactly what they should.
// RUN: %offload-cc %s -o %t -lm
// RUN: %run %t
#include "check.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 300, LO = 40, LEN = 200 };

static void add(int *p, int amount) {
#pragma omp target teams distribute parallel for map(tofrom : p[LO : LEN])
  for (int i = LO; i < LO + LEN; i++)
    p[i] += omp_is_initial_device() ? 0 : amount;
}

int main(void) {
  int *p = malloc(N * sizeof *p);
  for (int i = 0; i < N; i++)
    p[i] = i;

#pragma omp target data map(tofrom : p[LO : LEN])
  {
    add(p, 1000); // Already present, so nothing comes back yet.
    for (int i = 0; i < N; i++)
      CHECK(p[i] == i);
#pragma omp target update from(p[100 : 10])
    for (int i = 0; i < N; i++)
      CHECK(p[i] == (i >= 100 && i < 110 ? i + 1000 : i));
    p[50] = -1, p[51] = -2, p[60] = -3;
#pragma omp target update to(p[50 : 1])
#pragma omp target map(always, to : p[60 : 1])
    p[60] *= omp_is_initial_device() ? 0 : 2;
    add(p, 5);
  }

  CHECK(!omp_target_is_present(p + LO, omp_get_default_device()));
  for (int i = 0; i < N; i++) {
    int inside = i >= LO && i < LO + LEN;
    CHECK(p[i] == (i == 50 ? 4 : i == 60 ? -1 : inside ? i + 1005 : i));
  }
  free(p);
}
