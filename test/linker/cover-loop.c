// RUN: %check-pass gpu
// CHECK-LABEL: define {{.*}}omp_outlined
// CHECK-NOT: phi
// CHECK: store double
#include <math.h>

void run(double *a, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    a[i] = sin(a[i]) * exp(a[i]) + log(a[i]) * cos(a[i] + 1) + tan(a[i]);
}
