// RUN: %check-pass cpu
// CHECK-DAG: call spir_func <16 x float> @__omp_spirv_erfc_float16(
// CHECK-DAG: call spir_func float @__omp_spirv_erfc_float1(
// CHECK-DAG: define internal {{.*}} @__omp_spirv_erfc_float16(
#include <math.h>

void run(float *x, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    x[i] = erfcf(x[i]);
}
