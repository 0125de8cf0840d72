// RUN: %check-pass program
// CHECK-NOT: @llvm.global_ctors
// CHECK: define {{.*}}@__omp_spirv_construct()
// CHECK: call {{.*}}@{{_GLOBAL__|__cxx_global}}
#pragma omp begin declare target
int start() { return 4; }
int value = start();
#pragma omp end declare target

void run(int *a) {
#pragma omp target
  a[0] = value;
}
