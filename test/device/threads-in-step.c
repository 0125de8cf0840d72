// What a CPU could get wrong by running threads as the lanes of vectors.
// RUN: %offload-cc -fopenmp-extensions %s -o %t -Xoffload-linker-spirv64 --always-gangs
// RUN: %run %t
#include "check.h"

#include <omp.h>
#include <ompx.h>

enum { Threads = 72, Staying = 41, Teams = 70, Bins = 5 };

// Lanes that would all read a sum before any had added to it.
static void addUp(void) {
  int sum = 0;
  int ticket = 0;
  long tickets = 0;
  float halves = 0;
  int bins[Bins] = {0};
#pragma omp target teams num_teams(1) thread_limit(Threads) map(sum, ticket, tickets, halves, bins)
  {
    int own[Bins] = {0};
#pragma omp parallel num_threads(Threads) reduction(+ : sum, tickets)
    {
      const int thread = omp_get_thread_num() + omp_is_initial_device();
      int drawn;
#pragma omp atomic capture
      drawn = ticket++;
      tickets += drawn;
      sum += thread;
      if (thread % 3 == 0) {
#pragma omp atomic
        halves += 0.5F;
      }
#pragma omp atomic
      own[thread % Bins] += thread;
    }
    for (int bin = 0; bin < Bins; bin++)
      bins[bin] = own[bin];
  }
  CHECK(sum == Threads * (Threads - 1) / 2 && tickets == sum && 6 * halves == Threads);
  CHECK(bins[0] + bins[1] + bins[2] + bins[3] + bins[4] == sum && bins[1] == 540);
}

// Idle lanes must not load, store or divide, and must keep their values.
static void leaveIdleLanesAlone(void) {
  int out[Teams][Threads] = {{0}};
#pragma omp target teams num_teams(Teams) thread_limit(Threads) map(out)
#pragma omp parallel num_threads(Threads)
  {
    const int thread = omp_get_thread_num();
    int *own = thread % 4 != 0 ? &out[omp_get_team_num()][thread] : 0;
    int steps = 0;
    for (int left = thread; left > 0; left /= 2)
      steps++;
#pragma omp barrier
    if (own)
      *own += steps + 60 / (thread % 4);
  }
  for (int team = 0; team < Teams; team++)
    for (int thread = 0; thread < Threads; thread++)
      CHECK(out[team][thread] == (thread % 4 ? 32 - __builtin_clz(thread) + 60 / (thread % 4) : 0));
}

// Whole gangs and part of one have ended before the others vote and wait.
static void leaveEarly(void) {
  int out[Threads] = {0};
  unsigned long votes[Threads] = {0};
#pragma omp target teams ompx_bare num_teams(1) thread_limit(Threads) map(out, votes)
  {
    const int thread = ompx_thread_id_x();
    if (thread < Staying) {
      votes[thread] = ompx_ballot_sync(thread < 32 ? ~0U : 0x1ff, thread % 2);
      out[thread] = thread + 1;
      ompx_sync_block_divergent(ompx_acq_rel);
      const int opposite = out[Staying - 1 - thread];
      ompx_sync_block_divergent(ompx_acq_rel);
      out[thread] = opposite;
    }
  }
  for (int thread = 0; thread < Threads; thread++) {
    CHECK(out[thread] == (thread < Staying ? Staying - thread : 0));
    CHECK(votes[thread] == (thread < 32 ? 0xaaaaaaaa : thread < Staying ? 0xaa : 0));
  }
}

int main(void) {
  addUp();
  leaveIdleLanesAlone();
  leaveEarly();
}
