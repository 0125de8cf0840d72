// A 2-D heat stencil on resident, swapped buffers decays a sine mode at the closed-form rate.
// RUN: %offload-cc %s -o %t -lm
// RUN: %run %t
#include "check.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 66, STEPS = 30 };

static double mode(int i, int j) { return sin(M_PI * i / (N - 1)) * sin(M_PI * j / (N - 1)); }

int main(void) {
  double *u = calloc(N * N, sizeof *u), *v = calloc(N * N, sizeof *v);
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < N - 1; j++)
      u[i * N + j] = mode(i, j);

  int on_host = 0;
#pragma omp target enter data map(to : u[ : N * N], v[ : N * N])
  for (int step = 0; step < STEPS; step++) {
#pragma omp target teams distribute parallel for collapse(2) reduction(| : on_host)
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++) {
        int c = i * N + j;
        v[c] = u[c] + 0.2 * (u[c - 1] + u[c + 1] + u[c - N] + u[c + N] - 4 * u[c]);
        on_host |= omp_is_initial_device();
      }
    double *newest = v;
    v = u;
    u = newest;
  }
#pragma omp target exit data map(from : u[ : N * N]) map(release : v[ : N * N])

  CHECK(!on_host);
  double decay = pow(1 - 0.8 * (1 - cos(M_PI / (N - 1))), STEPS);
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      CHECK(fabs(u[i * N + j] - decay * mode(i, j)) < 1e-12);
  free(u);
  free(v);
}
