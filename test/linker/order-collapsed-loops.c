// RUN: %check-pass gpu
// CHECK-NOT: call {{.*}}@__omp_spirv_loop_index
// CHECK-DAG: urem i64 %{{.*}}, 100
// CHECK-DAG: udiv i64 %{{.*}}, 100

void run(int *a, int n) {
#pragma omp target teams distribute parallel for collapse(2)
  for (int i = 0; i < 100; i++)
    for (int j = 0; j < 77; j++)
      a[j * 100 + i] = n;
}
