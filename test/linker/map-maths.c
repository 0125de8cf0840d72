// RUN: %check-pass program
// CHECK-DAG: call double @llvm.sin.f64(
// CHECK-DAG: call {{.*}}__spirv_ocl_cbrt
#include <math.h>

void run(int *a, int n) {
#pragma omp target
  a[0] = (int)(sin(n) + cbrt(n));
}
