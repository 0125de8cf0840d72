// RUN: %check-pass cpu
// Accesses to the local array lose their mark, and those to the program's arrays keep it.
// CHECK: load i32, {{.*}} !llvm.access.group
// CHECK: store i32 %{{.*}}, ptr %pair{{.*}}, !tbaa !{{[0-9]+(, !noalias ![0-9]+)?$}}
// CHECK: store i32 {{.*}} !llvm.access.group

void run(int *a, int n) {
#pragma omp target simd
  for (int i = 0; i < n; i++) {
    int pair[2] = {a[i], i};
    a[i] = pair[i % 2];
  }
}
