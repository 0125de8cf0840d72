// Predefined allocators, and the traits of the program's own.
// RUN: %offload-cc %s -o %t -fopenmp-version=51
// RUN: %run %t
#include "Inputs/expect.h"

#include <stdint.h>

int main(void) {
#pragma omp target teams num_teams(2) thread_limit(8)
  {
    int team[8];
#pragma omp allocate(team) allocator(omp_pteam_mem_alloc)
#pragma omp parallel
    {
      const int self = omp_get_thread_num();
      int own[2];
#pragma omp allocate(own) allocator(omp_thread_mem_alloc)
      own[self % 2] = team[self] = self + omp_get_team_num();
#pragma omp barrier
      EXPECT(own[self % 2] == team[self] && team[7 - self] == 7 - self + omp_get_team_num());
    }

    omp_alloctrait_t traits[] = {
        {omp_atk_alignment, 256}, {omp_atk_pool_size, 1000}, {omp_atk_fallback, omp_atv_null_fb}};
    omp_allocator_handle_t pool = omp_init_allocator(omp_default_mem_space, 3, traits);
    char *first = omp_calloc(600, 1, pool);
    EXPECT((uintptr_t)first % 256 == 0 && first[599] == 0 && omp_alloc(600, pool) == NULL);
    first[0] = 42;
    char *moved = omp_realloc(first, 5000, omp_default_mem_alloc, pool);
    char *second = omp_alloc(600, pool);
    EXPECT(moved[0] == 42 && second != NULL);
    omp_free(second, omp_null_allocator);
    omp_free(moved, omp_default_mem_alloc);
    omp_destroy_allocator(pool);
  }

  int sums[2] = {0};
#pragma omp target map(sums)
#pragma omp teams distribute reduction(+ : sums) allocate(omp_default_mem_alloc : sums)
  for (int i = 0; i < 100; ++i)
    sums[i % 2] += i;
  EXPECT(sums[0] == 2450 && sums[1] == 2500);
  VERIFY();
}
