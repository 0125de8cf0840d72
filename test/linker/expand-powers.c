// RUN: %check-pass gpu
// CHECK: fmul double
// CHECK-NOT: call{{.*}} @llvm.powi
void raiseAll(double *x, int n) {
#pragma omp target teams distribute parallel for map(x[0 : 100])
  for (int i = 0; i < 100; ++i)
    x[i] = __builtin_powi(x[i], n);
}
