// RUN: %check-pass gpu
// CHECK-NOT: call void @llvm.memcpy
// CHECK: load i8
// CHECK: store i8

void run(char *to, const char *from, int n) {
#pragma omp target
  __builtin_memcpy(to, from, n);
}
