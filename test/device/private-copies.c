// A private copy has a place and an alignment of its own, also when the original's address is
// taken.
// RUN: %offload-cc -fopenmp-extensions %s -o %t
// RUN: %run %t
#include "Inputs/expect.h"

#include <ompx.h>
#include <stdint.h>

__attribute__((noinline)) static void add(int *to, int amount) { *to += amount; }
__attribute__((noinline)) static int isAligned(void *address, uintptr_t alignment) {
  return (uintptr_t)address % alignment == 0;
}

static void useCopies(void) {
  int kept = 0, sum = 0;
  add(&kept, 7);
  add(&sum, 100);
#pragma omp simd private(kept) reduction(+ : sum)
  for (int i = 1; i <= 10; i++) {
    kept = 0;
    add(&kept, i);
    add(&sum, kept);
  }
#pragma omp for private(kept)
  for (int i = 0; i < 3; i++)
    add(&kept, kept = i);
  EXPECT(kept == 7 && sum == 155);
}

int main(void) {
#pragma omp target teams num_teams(2)
  {
    useCopies();
    char odd[3];
    _Alignas(64) char line[5];
    _Alignas(512) char sector[5];
#pragma omp parallel num_threads(3)
    {
      _Alignas(256) char own[2];
      odd[omp_get_thread_num()] = 1;
#pragma omp barrier
      EXPECT(odd[2] == 1 && isAligned(line, 64) && isAligned(sector, 512) && isAligned(own, 256));
#pragma omp task firstprivate(sector)
      EXPECT(isAligned(sector, 512));
    }
  }
  VERIFY();

#pragma omp target teams ompx_bare num_teams(2) thread_limit(3)
  {
    char odd[3];
    _Alignas(32) float small[3];
    _Alignas(128) float large[3];
#pragma omp allocate(odd, small, large) allocator(omp_pteam_mem_alloc)
    odd[ompx_thread_id(0)] = 1;
    ompx_sync_block_acq_rel();
    EXPECT(odd[2] == 1 && isAligned(small, 32) && isAligned(large, 128));
  }
  VERIFY();
}
