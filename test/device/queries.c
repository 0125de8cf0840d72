// The omp_* routines, at each level of nesting, with control variables that tasks inherit.
// RUN: %offload-cc %s -o %t -fopenmp-version=52
// RUN: env OMP_NUM_TEAMS=3 %run %t
#include "Inputs/expect.h"

int main(void) {
  const int device = omp_get_default_device(), devices = omp_get_num_devices();
#pragma omp target thread_limit(8)
  {
    EXPECT(omp_get_device_num() == device && omp_get_num_devices() == devices);
    EXPECT(omp_get_initial_device() == devices && omp_get_num_procs() >= 1);
    EXPECT(omp_get_num_teams() == 1 && omp_get_team_num() == 0 && omp_get_thread_limit() == 8);
    EXPECT(!omp_in_explicit_task() && !omp_in_final() && omp_get_num_places() == 0);
    EXPECT(omp_get_max_teams() == 3 && omp_get_teams_thread_limit() == 0);
    omp_set_num_threads(5);
    omp_set_schedule(omp_sched_guided, 3);
#pragma omp parallel
    {
      const int outer = omp_get_thread_num();
      omp_sched_t kind;
      int chunk;
      omp_get_schedule(&kind, &chunk);
      EXPECT(kind == omp_sched_guided && chunk == 3 && omp_get_num_threads() == 5);
      omp_set_num_threads(outer + 1);
#pragma omp parallel
      {
        EXPECT(omp_get_level() == 2 && omp_get_active_level() == 1 && omp_in_parallel());
        EXPECT(omp_get_num_threads() == 1 && omp_get_thread_num() == 0);
        EXPECT(omp_get_ancestor_thread_num(1) == outer && omp_get_ancestor_thread_num(3) == -1);
        EXPECT(omp_get_team_size(0) == 1 && omp_get_team_size(1) == 5);
        EXPECT(omp_get_max_threads() == outer + 1);
        omp_set_num_threads(99);
      }
      EXPECT(omp_get_max_threads() == outer + 1 && omp_get_level() == 1);
    }
    EXPECT(omp_get_max_threads() == 5);
    omp_set_max_active_levels(0);
#pragma omp parallel
    EXPECT(omp_get_num_threads() == 1 && !omp_in_parallel());

    const double start = omp_get_wtime();
    while (omp_get_wtime() < start + 2 * omp_get_wtick()) {
    }
  }
  VERIFY();
}
