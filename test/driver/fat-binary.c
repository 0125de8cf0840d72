// With a second target, the stock library's devices are numbered together with ours.
// REQUIRES: stock-libomptarget
// UNSUPPORTED: level-zero, intel-gpu, cuda, amd-gpu
// RUN: %offload-cc -fopenmp-targets=x86_64-pc-linux-gnu %s %S/../Inputs/answer.c -o %t
// RUN: %run env -u LIBOMPTARGET_PLUGIN %t | FileCheck %s --check-prefix=BOTH
// RUN: %run env LIBOMPTARGET_PLUGIN=spirv %t | FileCheck %s --check-prefix=OURS
//
// BOTH: device 0 runs spirv64
// BOTH-NEXT: device 1 runs x86_64
// OURS: device 0 runs spirv64
// OURS-NOT: x86_64
#include "check.h"

#include <omp.h>

int answer(int device);

int main(void) {
  for (int device = 0; device < omp_get_num_devices(); device++) {
    int isSpirv = -1;
#pragma omp target map(from : isSpirv) device(device)
    {
#ifdef __SPIRV__
      isSpirv = 1;
#else
      isSpirv = 0;
#endif
    }
    CHECK(isSpirv != -1 && answer(device) == 42);
    printf("device %d runs %s\n", device, isSpirv ? "spirv64" : "x86_64");
  }
}
