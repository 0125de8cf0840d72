// Shuffles and ballots, also in a partial warp, in part of a warp, and after threads have ended.
// RUN: %offload-cc -fopenmp-extensions %s -o %t
// RUN: %run %t
#include "check.h"

#include <omp.h>
#include <ompx.h>

enum { Threads = 80, Ended = 70, Warp = 32 };

int main(void) {
  int sums[Threads] = {0};
  double neighbours[Threads] = {0};
  long pairs[Threads] = {0};
  unsigned long votes[Threads] = {0};
#pragma omp target teams ompx_bare num_teams(1) thread_limit(Threads)                              \
    map(sums, neighbours, pairs, votes)
  {
    const int thread = ompx_thread_id_x();
    int sum = thread + omp_is_initial_device();
    for (unsigned distance = 8; distance > 0; distance /= 2)
      sum += ompx_shfl_down_sync_i(~0UL, sum, distance, 16);
    sums[thread] = sum;
    neighbours[thread] = ompx_shfl_down_sync_d(~0UL, thread + 0.5, 3, Warp);
    if (thread % Warp < 2)
      pairs[thread] = ompx_shfl_down_sync_l(3, (long)thread << 40, 1, Warp);
    if (thread < Ended)
      votes[thread] = ompx_ballot_sync(~0UL, thread % 3 == 0);
  }
  for (int thread = 0; thread < Threads; thread++) {
    const int first = thread / Warp * Warp;
    if (thread % 16 == 0)
      CHECK(sums[thread] == 16 * thread + 120);
    if (thread + 3 < Threads)
      CHECK(neighbours[thread] == thread + (thread % Warp < Warp - 3 ? 3.5 : 0.5));
    if (thread == first)
      CHECK(pairs[thread] == (thread + 1L) << 40);
    unsigned long expected = 0;
    for (int other = first; thread < Ended && other < first + Warp && other < Ended; other++)
      expected |= (unsigned long)(other % 3 == 0) << (other - first);
    CHECK(votes[thread] == expected);
  }
}
