// RUN: %check-pass gpu
// CHECK-NOT: call {{.*}}@llvm.
// CHECK: call {{.*}}__spirv_ocl_fma

void run(float *x) {
#pragma omp target
  x[0] = x[1] * x[2] + x[3];
}
