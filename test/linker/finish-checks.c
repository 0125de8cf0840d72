// RUN: env LINK_OPTION=--sanitize %check-pass cpu
// One test of the whole range picks between the loop with its check and a copy without.
// CHECK-NOT: call {{.*}}@__omp_spirv_check(
// CHECK-DAG: call {{.*}}@__omp_spirv_try_range(
// CHECK-DAG: call {{.*}}@__omp_spirv_check_address(
// CHECK-DAG: store double 2.5
// CHECK-DAG: store double 2.5
//
// The copy is vectorised, also where the array's address is itself loaded in the loop.
// RUN: %offload-cc -fsanitize=address -fPIC -shared -Xoffload-linker-spirv64 --report %s -o %t 2>&1 \
// RUN:   | grep 'a loop runs 8 iterations at a time'
struct Grid {
  double *cells;
};

void run(struct Grid *grid, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    grid->cells[i] = 2.5;
}
