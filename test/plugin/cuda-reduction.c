// Once warm, a region with a scalar reduction is a launch and a wait, with no copy.
// REQUIRES: level-zero && O2
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %offload-cc %s -o program
// RUN: %run %mock-cuda LIBOMPTARGET_SPIRV_CACHE_DIR=cache OMP_SPIRV_MOCK_LOG=log ./program
// RUN: grep -v cuCtx log | FileCheck %s
// CHECK:      launch {{.*}} with
// CHECK-NEXT: cuStreamSynchronize
// CHECK-NEXT: cuLaunchKernel
// CHECK-NEXT: launch {{.*}} with
// CHECK-NEXT: cuStreamSynchronize
//
// The profile shows what the driver tells of the kernel.
// RUN: %run %mock-cuda LIBOMPTARGET_SPIRV_CACHE_DIR=cache LIBOMPTARGET_PLUGIN_PROFILE=T ./program 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TABLE
// TABLE: teams threads registers spills name plan
// TABLE: 256 40 16 main:{{.*}} shared loop
#include "check.h"

int main(void) {
  double sum = 5;
  for (int round = 0; round < 2; round++) {
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < 1000; i++)
      sum += i;
  }
  // The mock runs no kernel, so the value has only made the trip.
  CHECK(sum == 5);
}
