// RUN: %check-pass gpu -ffast-math
// RUN: %check-pass gpu -ffast-math -fno-builtin
// CHECK-DAG: call {{.*}}native_rsqrt
// CHECK-DAG: call {{.*}}native_exp2
#include <math.h>

void run(float *x) {
#pragma omp target
  x[0] = expf(x[1]) / sqrtf(x[2]);
}
