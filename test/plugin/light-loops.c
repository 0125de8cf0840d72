// A short loop on a CPU gets one team if its iterations are known to be light.
// REQUIRES: shape-cpu
// RUN: %offload-cc %s -o %t -lm
// RUN: %run env LIBOMPTARGET_INFO=16 %t 2>&1 | FileCheck %s
#include <math.h>

static float x[1 << 20];

static void light(int n) {
#pragma omp target teams distribute parallel for map(x[0 : n])
  for (int i = 0; i < n; i++)
    x[i] += 1;
}

int main(void) {
  int n = 1000;
  // CHECK: launching {{.*}} with 1 teams
  light(n);
  // CHECK: launching {{.*}} with {{[2-9]|[0-9][0-9]+}} teams
  light(1 << 20);
  // An inner loop may be long, and so may a driver's function.
  // CHECK-COUNT-2: launching {{.*}} with {{[2-9]|[0-9][0-9]+}} teams
#pragma omp target teams distribute parallel for map(x[0 : n])
  for (int i = 0; i < n; i++)
    for (int step = 0; step < n; step++)
      x[i] = x[i] / 2 + step;
#pragma omp target teams distribute parallel for map(x[0 : n])
  for (int i = 0; i < n; i++)
    x[i] = tgammaf(x[i]);
}
