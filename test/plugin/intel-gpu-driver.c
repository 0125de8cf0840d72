// Intel's real GPU driver loads, builds and launches, through both of its APIs, for a card without
// fp64 and for one with it. No kernel runs, so the checks are of the host's side and of the code.
// REQUIRES: ocloc
// RUN: %offload-cc %s -o %t -lm && rm -rf %t.*.cache
// RUN: launches() { %S/Inputs/capture-mode $1 $2 %t.$1.$2 env LIBOMPTARGET_INFO=16 %t 2>&1 | \
// RUN:   FileCheck %s; }
// CHECK-COUNT-2: launching kernel main{{.*}} on Intel(R)
// CHECK: done
// RUN: launches level_zero dg2 && grep -l sqrt_cr %t.level_zero.dg2/*_optimized.ll
// RUN: launches opencl dg2 && grep -l sqrt_cr %t.opencl.dg2/*_optimized.ll
// RUN: launches level_zero pvc
// The driver takes back the binaries that it made.
// RUN: launches level_zero dg2 && not grep -r sqrt_cr %t.level_zero.dg2
// RUN: launches opencl dg2 && not grep -r sqrt_cr %t.opencl.dg2
//
// The driver knows no clock rate in this mode, so only --aot shows that the timer is read.
// RUN: %S/Inputs/capture-mode level_zero pvc %t.aot %offload-cc -DTIMED %s -o %t.timed -lm \
// RUN:   -Xoffload-linker-spirv64 --aot=pvc
// RUN: grep -lw tm0 %t.aot/*.asm
#include "check.h"

#include <math.h>
#include <omp.h>
#include <stdint.h>

enum { COUNT = 1000, PAGE = 4096 };

int main(void) {
  float *first = omp_alloc(2 * sizeof(float), llvm_omp_target_shared_mem_alloc);
  float *second = omp_alloc(2 * sizeof(float), llvm_omp_target_shared_mem_alloc);
  // The driver takes a whole allocation from the device when the host touches any of it.
  CHECK((uintptr_t)first / PAGE != (uintptr_t)second / PAGE);
  first[0] = 2;
#pragma omp target is_device_ptr(first, second)
  second[0] = sqrtf(first[0]) / first[1];
  // This faults, and the driver's signal handler brings the memory back.
  first[1] = first[0];

  float terms[COUNT] = {0};
  float sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < COUNT; i++)
    sum += terms[i];

#ifdef TIMED
#pragma omp target
  for (const double start = omp_get_wtime(); omp_get_wtime() < start + 0.01;) {
  }
#endif
  fputs("done\n", stderr);
}
