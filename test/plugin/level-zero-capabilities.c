// A device that lacks something refuses only the kernels that cannot do without it.
// REQUIRES: level-zero && O2
// RUN: %offload-cc %s -o %t
// RUN: rm -f %t.log && %run env OMP_SPIRV_MOCK_LOG=%t.log %t \
// RUN:   | FileCheck %s --check-prefixes=CHECK,ALL
// RUN: grep 'copy engine' %t.log
// RUN: %run env OMP_SPIRV_MOCK_WITHOUT=float-atomics,copy-engine %t \
// RUN:   | FileCheck %s --check-prefixes=CHECK,ALL
// RUN: not --crash %run env OMP_SPIRV_MOCK_WITHOUT=fp64 %t print 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,FP64
// RUN: not --crash %run env OMP_SPIRV_MOCK_WITHOUT=int64-atomics %t 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,ATOMICS
#include <stdio.h>

enum { COUNT = 100000 };

static float terms[COUNT];

int main(int argc, [[maybe_unused]] char **argv) {
  setvbuf(stdout, NULL, _IONBF, 0);
  terms[0] = terms[COUNT - 1] = 1.5F;
  float sum = 0;
#pragma omp target teams distribute parallel for map(sum)
  for (int i = 0; i < COUNT; i++) {
#pragma omp atomic
    sum += terms[i];
  }
  // CHECK: sum 3
  printf("sum %g\n", sum);

  // A float is printed without fp64.
  // FP64: device 3.0
#pragma omp target if (argc > 1)
  printf("device %.1f\n", sum);

  double third = 1;
  // FP64: cannot build kernel {{.*}}main at line [[#@LINE+1]]) for Mock GPU: it needs Float64 (fp64
#pragma omp target map(third)
  third /= 3;

  long count = 0;
  // ATOMICS: cannot build kernel {{.*}}main at line [[#@LINE+1]]) for Mock GPU: it needs Int64Atomics
#pragma omp target teams distribute parallel for map(count)
  for (int i = 0; i < COUNT; i++) {
#pragma omp atomic
    count += i;
  }
  // ALL: 0.333333333333 4999950000
  printf("%.12f %ld\n", third, count);
}
