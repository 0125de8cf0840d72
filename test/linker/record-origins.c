// RUN: %check-pass program -g
// CHECK: @cbrt({{.*}} !omp_spirv.origin ![[NOTE:[0-9]+]]
// CHECK-NOT: !DILocation
// CHECK: ![[NOTE]] = !{!"the target region in run {{.*}}record-origins.c:[[@LINE+5]])"}
#include <math.h>

void run(int *a, int n) {
#pragma omp target
  a[0] = (int)cbrt(n);
}
