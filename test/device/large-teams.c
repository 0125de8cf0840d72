// A team gets the size that it asks for, and arrays too large for local or private memory.
// RUN: %offload-cc %s -o %t
// RUN: %run %t
#include "Inputs/expect.h"

int main(void) {
  enum { Threads = 512, Shared = 40000, Own = 3000 };
  int stride = 7;
#pragma omp target teams num_teams(5) thread_limit(Threads)
  {
    double shared[Shared];
#pragma omp parallel
    {
      const int self = omp_get_thread_num(), team = omp_get_team_num();
      int own[Own];
      for (int i = 0; i < Own; i++)
        own[i * stride % Own] = self + i;
      for (int i = self; i < Shared; i += Threads)
        shared[i] = i + team;
#pragma omp barrier
      EXPECT(omp_get_num_threads() == Threads && own[self * stride % Own] == 2 * self);
      EXPECT(shared[Shared - 1 - self] == Shared - 1 - self + team);
    }
  }
  VERIFY();
}
