// RUN: %check-pass gpu
// CHECK-NOT: extractvalue { i32, i1 } %{{.*}}, 1
// CHECK-NOT: insertvalue
// CHECK: xor i1
// CHECK-NOT: extractvalue { i32, i1 } %{{.*}}, 1
// CHECK-NOT: insertvalue

void run(int *a, int n) {
#pragma omp target
  a[1] = __builtin_add_overflow(a[0], n, &a[2]);
}
