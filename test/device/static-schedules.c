// Explicit schedules give each iteration to the thread and team that OpenMP names.
// RUN: %offload-cc %s -o %t
// RUN: %run %t
#include "Inputs/expect.h"

#include <limits.h>

int main(void) {
  int count = 100, last = 0;
#pragma omp target teams distribute parallel for num_teams(3) num_threads(4)                       \
    dist_schedule(static, 7) schedule(static, 2) lastprivate(last) map(last)
  for (int i = 0; i < count; i++) {
    EXPECT(omp_get_team_num() == i / 7 % 3 && omp_get_thread_num() == i % 7 / 2);
    last = i;
  }
  VERIFY();
  CHECK(last == 99);

  // The bounds are at the ends of their types, and there are more threads than iterations.
  for (count = 0; count < 3000; count = count * 37 + 1) {
    long visits = 0;
    last = -1;
#pragma omp target teams distribute parallel for collapse(2) reduction(+ : visits)                 \
    lastprivate(last) map(last)
    for (int i = INT_MAX - count; i < INT_MAX; i++)
      for (unsigned long j = ULONG_MAX; j > ULONG_MAX - 9; j -= 3) {
        visits += omp_is_initial_device() ? 0 : 1 + (long)(ULONG_MAX - j);
        last = i;
      }
    CHECK(visits == 12L * count && (count == 0 || last == INT_MAX - 1));
  }
}
