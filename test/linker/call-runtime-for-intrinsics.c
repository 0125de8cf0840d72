// RUN: %check-pass program
// CHECK-NOT: call void @llvm.trap
// CHECK: call {{.*}}@__omp_spirv_trap()

void run(int n) {
#pragma omp target
  if (n > 0)
    __builtin_trap();
}
