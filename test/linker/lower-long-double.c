// RUN: %check-pass program
// CHECK: call {{.*}}@__omp_spirv_x87_divide(
// CHECK: fdiv double

void run(long double *a, double *b) {
#pragma omp target
  {
    a[0] /= a[1];
    b[0] /= b[1];
  }
}
