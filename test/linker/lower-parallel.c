// RUN: %check-pass program
// CHECK: @__omp_spirv_place()
// CHECK: call {{.*}}.region(
// CHECK: call {{.*}}.nested(

void run(int *a, int n) {
#pragma omp target parallel
  a[0] = n;
}
