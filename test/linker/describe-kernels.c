// RUN: %check-pass program
// CHECK-NOT: call {{.*}}@__kmpc_target_init
// CHECK: define {{.*}}@__omp_offloading_{{.*}}_run_l{{[0-9]+}}(i64 %0, i64 %1)

void run(int *a, int n) {
#pragma omp target
  a[0] = n;
}
