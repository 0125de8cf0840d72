// RUN: %check-pass gpu
// CHECK-LABEL: define {{.*}}omp_outlined.region
// CHECK: store double
// CHECK: icmp eq i32 %{{.*}}, 4
// CHECK: icmp ult i64
// CHECK-NEXT: br i1
// CHECK: call spir_func void @__omp_spirv_lane_barrier(i32 -1)
// CHECK-NEXT: call spir_func void @__omp_spirv_barrier()
// CHECK-NEXT: br label

double run(double *a, int n) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++) {
    a[i] *= 2;
    sum += a[i];
  }
  return sum;
}
