// RUN: %check-pass program
// CHECK-NOT: ptr @tile
// CHECK: alloca [5 x float], align 128
// CHECK-NOT: ptr @tile
#include <omp.h>

void run(float *a) {
#pragma omp target
  {
    _Alignas(128) float tile[5];
#pragma omp allocate(tile) allocator(omp_default_mem_alloc)
    tile[2] = a[0];
    a[1] = tile[2];
  }
}
