// RUN: %check-pass program
// CHECK: [[BITS:%.*]] = call {{.*}}i64 @__omp_spirv_widen_bits(i32
// CHECK: @__omp_spirv_uncounted_printf({{.*}}, i64 [[BITS]], double %
// The count is needed for each of these.
// CHECK: call {{.*}} @printf(
// CHECK: call {{.*}} @printf(
// CHECK: call {{.*}} @printf(
#include <stdio.h>

void run(float single, double real, int *count, const char *format) {
#pragma omp target
  {
    printf("%f %f\n", single, real);
    *count = printf("returned\n");
    printf("stored%n\n", count);
    printf(format, count);
  }
}
