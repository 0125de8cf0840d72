// Serial code round regions: loops, called functions, another file, and clauses known at run time.
// RUN: %offload-cc %s -o %t %S/Inputs/other-file.c
// RUN: %run %t
#include "Inputs/expect.h"

#pragma omp begin declare target
int sum_in_other_file(int count);
#pragma omp end declare target

static int count_threads(int wanted, int in_parallel) {
  int count = 0, seen[16] = {0};
#pragma omp parallel num_threads(wanted) if (in_parallel)
  {
    const int self = omp_get_thread_num(), size = omp_get_num_threads();
    seen[self] = self + 1;
#pragma omp barrier
    EXPECT(seen[(self + 1) % size] == (self + 1) % size + 1);
#pragma omp atomic
    count++;
  }
  return count;
}

int main(void) {
  int rounds = 5, serial_runs = 0;
#pragma omp target teams num_teams(3) thread_limit(16) map(serial_runs)
  {
    for (int round = 1; round <= rounds; round++) {
#pragma omp atomic
      serial_runs++;
      EXPECT(count_threads(round * 3, round != 4) == (round != 4 ? round * 3 : 1));
    }
    EXPECT(sum_in_other_file(100 + omp_get_team_num()) ==
           (100 + omp_get_team_num()) * (99 + omp_get_team_num()) / 2);
    EXPECT(!omp_in_parallel() && omp_get_level() == 0 && omp_get_num_teams() == 3);
  }
  VERIFY();
  CHECK(serial_runs == 3 * rounds);
}
