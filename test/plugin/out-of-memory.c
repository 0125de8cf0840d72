// Memory that was given back is used again, and a mapping that cannot fit says so.
// REQUIRES: level-zero && O2
// RUN: %offload-cc -g %s -o %t
// RUN: not --crash %run env OMP_SPIRV_MOCK_MEMORY=0x4000000 %t 2>&1 | FileCheck %s
#include "check.h"

#include <omp.h>

enum { MEGABYTE = 1 << 20 };

int main(void) {
  // The pool keeps the first block, and must give it up for the second.
  omp_target_free(omp_target_alloc(30 * MEGABYTE, 0), 0);
  CHECK(omp_target_alloc(50 * MEGABYTE, 0) != NULL);
  // CHECK: omp_target_alloc{{.*}}out of memory on Mock GPU
  CHECK(omp_target_alloc(20 * MEGABYTE, 0) == NULL);

  static char large[20 * MEGABYTE];
  // CHECK: cannot map 'large'{{.*}}out of memory on Mock GPU: cannot allocate 20971520 bytes
  // CHECK-SAME: 67108864 on the device. Map less data at a time
#pragma omp target enter data map(to : large)
}
