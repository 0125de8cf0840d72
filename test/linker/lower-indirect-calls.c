// RUN: %check-pass program
// CHECK: define {{.*}}@dispatch(i64
// CHECK: switch i64
// CHECK-DAG: call {{.*}}@up(
// CHECK-DAG: call {{.*}}@down(
// CHECK-DAG: call {{.*}}@__omp_spirv_unknown_function(
static int up(int x) { return x + 1; }
static int down(int x) { return x - 1; }

void run(int *a, int n) {
#pragma omp target
  a[0] = (n > 0 ? up : down)(n);
}
