// A queued region that fails is named, and the program does nothing more.
// REQUIRES: (level-zero || cuda) && O2
// RUN: %offload-cc %s -o %t
// RUN: not --crash %run env OMP_SPIRV_MOCK_FAIL=zeEventHostSynchronize OMP_SPIRV_MOCK_FAIL_AFTER=1 \
// RUN:   OMP_SPIRV_MOCK_FAIL_SINCE=zeCommandListAppendLaunchKernel %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=survived
#include <omp.h>
#include <stdio.h>

long steps = 5;

int main(void) {
  int *data = omp_target_alloc(sizeof(int), 0);
  for (long step = 0; step < steps; step++) {
    // CHECK: error: queued work: kernel {{.*}}main at {{.*}}[[#@LINE+1]]){{.*}} failed on
#pragma omp target is_device_ptr(data)
    data[step << 44] = 1;
  }
  (void)fputs("survived\n", stderr);
}
