// RUN: %check-pass gpu
// CHECK: @__omp_spirv_stack_save()
// CHECK-NOT: alloca i32, i64
// CHECK: @__omp_spirv_stack_push(i64 %{{.*}}, i64 4)

void run(int *a, int n) {
#pragma omp target
  {
    int own[n];
    own[a[0]] = 1;
    a[1] = own[a[2]];
  }
}
