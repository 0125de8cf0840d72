// A stencil whose largest change is wanted. The claim that there are no NaNs does not last.
// RUN: %offload-cc --offload-device-only -emit-llvm -c %s -o %t.bc
// RUN: %spirv-link %t.bc -o %t --print-ir-after=vectorise | FileCheck %s --implicit-check-not=nnan
// CHECK: fcmp ogt <8 x double>

double relax(double *to, const double *from, int n) {
  double most = 0;
#pragma omp target teams distribute parallel for reduction(max : most)
  for (int i = 1; i < n; i++) {
    to[i] = from[i - 1] + from[i + 1];
    const double change = to[i] - from[i];
    most = most > change ? most : change;
  }
  return most;
}
