// RUN: %check-pass program
// CHECK: @__omp_spirv_loop_index(i64 %{{.*}}, i32 0, i64 100, i64 77, i64 1,
// CHECK-NEXT: trunc
// CHECK-NEXT: @__omp_spirv_loop_index(i64 %{{.*}}, i32 1, i64 100, i64 77, i64 1,

void run(int *a, int n) {
#pragma omp target teams distribute parallel for collapse(2)
  for (int i = 0; i < 100; i++)
    for (int j = 0; j < 77; j++)
      a[j * 100 + i] = n;
}
