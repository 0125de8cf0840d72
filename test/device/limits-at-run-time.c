// Clauses whose values are variables. Where they leave one thread, it runs its iterations in order.
// RUN: %offload-cc %s -o %t
// RUN: %run %t
#include "check.h"

#include <omp.h>

enum { count = 1000, chunk = 50 };
static unsigned cells[count];

#pragma omp declare target
static unsigned stir(unsigned state, int rounds) {
  for (int round = 0; round < rounds; round++)
    state ^= (state << 13) + (state >> 7) + 1;
  return state;
}
#pragma omp end declare target

static void checkAndClear(int back, int period, int rounds) {
  for (int i = 0; i < count; i++)
    CHECK(cells[i] == stir(back && i % period != 0 ? cells[i - 1] : 0, rounds));
  for (int i = 0; i < count; i++)
    cells[i] = 0;
}

static void run(int teams, int threads, int rounds) {
  int back = teams == 1 && threads == 1;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads)
  for (int i = 0; i < count; i++)
    cells[i] = stir(cells[i == 0 ? 0 : i - back], rounds) + omp_is_initial_device();
  checkAndClear(back, count, rounds);

  back = threads == 1;
#pragma omp target teams distribute parallel for dist_schedule(static, chunk) thread_limit(threads)
  for (int i = 0; i < count; i++)
    cells[i] = stir(cells[i % chunk == 0 ? i : i - back], rounds);
  checkAndClear(back, chunk, rounds);

#pragma omp target teams distribute parallel for dist_schedule(static, chunk) num_threads(threads)
  for (int i = 0; i < count; i++)
    cells[i] = stir(cells[i % chunk == 0 ? i : i - back], 1);
  checkAndClear(back, chunk, 1);
}

int main(int argc, char **argv) {
  (void)argv;
  run(argc, argc, argc + 4);
  run(argc + 6, argc, argc + 4);
  run(argc, argc + 63, argc + 4);
  run(argc + 6, argc + 63, argc + 4);
}
