// RUN: env LINK_OPTION=--sanitize %check-pass program
// RUN: env LINK_OPTION=--sanitize %check-pass program -g -O0
// The texts name the loop's counter, and the store is checked as a write of 8 bytes.
// CHECK: @__omp_spirv_check_texts = {{.*}}\00row\0A\00
// CHECK: call {{.*}}@__omp_spirv_check(ptr {{[^,]*}}, i64 8, i32 {{[0-9]+}}, i32 2,
// CHECK-NEXT: store double 2.5
void run(double *a, int n) {
#pragma omp target teams distribute parallel for
  for (int row = 0; row < n; row++)
    a[row] = 2.5;
}
