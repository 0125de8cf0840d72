// RUN: %check-pass program
// CHECK: define {{.*}}spir_func void @__omp_offloading_{{.*}}_run_l
// CHECK-NOT: spir_kernel
// CHECK-NOT: call {{.*}}@__kmpc_syncwarp

void run(int *a, int n) {
#pragma omp target parallel
#pragma omp critical
  a[0] += n;
}
