// CUDA style: a team of exactly thread_limit threads scans a team-local array between barriers.
// RUN: %offload-cc %s -o %t -lm
// RUN: %run %t
#include "check.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { TEAMS = 5, THREADS = 128, N = TEAMS * THREADS };

int main(void) {
  int in[N], out[N] = {0};
  for (int i = 0; i < N; i++)
    in[i] = i * 37 % 19 + 1;

#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) map(to : in) map(out)
  {
    int tile[THREADS];
#pragma omp parallel
    {
      int t = omp_get_thread_num(), g = omp_get_team_num() * THREADS + t;
      tile[t] = in[g];
      for (int gap = 1; gap < THREADS; gap *= 2) {
#pragma omp barrier
        int left = t >= gap ? tile[t - gap] : 0;
#pragma omp barrier
        tile[t] += left;
      }
      out[g] = omp_is_initial_device() || omp_get_num_threads() != THREADS ? -1 : tile[t];
    }
  }

  for (int i = 0, sum = 0; i < N; i++) {
    sum = (i % THREADS ? sum : 0) + in[i];
    CHECK(out[i] == sum);
  }
}
