// A thread that ends says so, or the others of its emulated warp would wait for it.
// RUN: %check-pass gpu
// CHECK: atomicrmw or {{.*[[:space:]]+}}ret void
//
// Only the variant for warps has a lock that needs no rounds.
// RUN: %offload-cc -shared -fPIC -DLOCK %s -o %t -Xoffload-linker-spirv64 --report \
// RUN:   -Xoffload-linker-spirv64 --jobs=1 2>&1 | FileCheck %s --check-prefix=LOCK
// LOCK: on a GPU:
// LOCK: parallel region: its threads run in rounds
// LOCK: on a GPU of NVIDIA's:
// LOCK: parallel region: each thread is a GPU thread
#include <ompx.h>

void run(unsigned long *votes) {
#pragma omp target parallel
#ifdef LOCK
#pragma omp critical
  *votes *= 3;
#else
  *votes = ompx_ballot_sync(-1, 1);
#endif
}
