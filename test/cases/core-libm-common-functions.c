// The common float and double maths functions agree with the host's.
// RUN: %offload-cc %s -o %t -lm
// RUN: %run %t
#include "check.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 500, F = 12 };

static void evaluate(double x, double *d, float *f) {
  d[0] = sqrt(x), d[1] = exp(x), d[2] = log(x), d[3] = pow(x, 1.7);
  d[4] = sin(x), d[5] = cos(x), d[6] = tanh(x), d[7] = atan2(x, -2);
  d[8] = fabs(3 - x), d[9] = floor(x), d[10] = fmax(x, 4), d[11] = cbrt(x);
  float y = x;
  f[0] = sqrtf(y), f[1] = expf(y), f[2] = logf(y), f[3] = powf(y, 1.7f);
  f[4] = sinf(y), f[5] = cosf(y), f[6] = tanhf(y), f[7] = atan2f(y, -2);
  f[8] = fabsf(3 - y), f[9] = floorf(y), f[10] = fminf(y, 4), f[11] = erfcf(y);
}
#pragma omp declare target to(evaluate)

int main(void) {
  static double d[N][F];
  static float f[N][F];
  int on_host = 0;
#pragma omp target teams distribute parallel for map(from : d, f) reduction(+ : on_host)
  for (int i = 0; i < N; i++) {
    evaluate((i + 1) / 64.0, d[i], f[i]);
    on_host += omp_is_initial_device();
  }
  CHECK(on_host == 0);

  for (int i = 0; i < N; i++) {
    double want_d[F];
    float want_f[F];
    evaluate((i + 1) / 64.0, want_d, want_f);
    for (int k = 0; k < F; k++) {
      CHECK(fabs(d[i][k] - want_d[k]) <= 1e-13 * (1 + fabs(want_d[k])));
      CHECK(fabsf(f[i][k] - want_f[k]) <= 1e-5f * (1 + fabsf(want_f[k])));
    }
  }
}
