// A kernel's name in drivers and profilers, and the types of its arguments.
// RUN: %offload-cxx %s -shared -fPIC -o %t
// RUN: grep -aoE '"(arguments|entryPoint)":"[^"]*"' %t | FileCheck %s
// CHECK: "arguments":"i4 p8 f8 i2"
// CHECK-NEXT: "entryPoint":"omp_operator_l[[@LINE+4]]"
namespace physics {
struct Step {
  void operator()(double *a, int n, double factor, short offset) const {
#pragma omp target
    for (int i = 0; i < n; i++)
      a[i] = factor * offset;
  }
};
} // namespace physics

void run(double *a) { physics::Step()(a, 1, 2, 3); }
