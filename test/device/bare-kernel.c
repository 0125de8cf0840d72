// An ompx_bare kernel gets its exact grid, team variables and dynamic team memory.
// RUN: %offload-cc %s -o %t -fopenmp-extensions
// RUN: %run %t
#include "Inputs/expect.h"

#include <ompx.h>

int main(void) {
  enum { Threads = 8 * 3, Teams = 2 * 5 };
  int visits[Teams * Threads] = {0};
#pragma omp target teams ompx_bare num_teams(2, 5) thread_limit(8, 3) map(visits)                  \
    ompx_dyn_cgroup_mem(Threads * sizeof(long))
  {
    int fixed[Threads];
#pragma omp allocate(fixed) allocator(omp_pteam_mem_alloc)
    long *dynamic = llvm_omp_target_dynamic_shared_alloc();
    const int thread = ompx_thread_id_y() * ompx_block_dim_x() + ompx_thread_id_x();
    const int team = ompx_block_id_y() * ompx_grid_dim_x() + ompx_block_id_x();
    EXPECT(ompx_block_dim_x() == 8 && ompx_block_dim_y() == 3 && ompx_block_dim_z() == 1);
    EXPECT(ompx_grid_dim_x() == 2 && ompx_grid_dim_y() == 5);
    fixed[thread] = team;
    dynamic[thread] = thread;
    ompx_sync_block_acq_rel();
    visits[fixed[Threads - 1 - thread] * Threads + dynamic[Threads - 1 - thread]]++;
  }
  VERIFY();
  for (int i = 0; i < Teams * Threads; i++)
    CHECK(visits[i] == 1);
}
