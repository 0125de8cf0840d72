// Loops that never ask for a thread's number, and yet can tell how they were shared out.
// RUN: %offload-cc %s -o %t
// RUN: %run %t
#include "check.h"

#include <omp.h>

enum { length = 300 };

static int countUp(int *counter) { return (*counter)++; }

int main(void) {
  int seen[length] = {0}, counter = 0, onHost = 1;
#pragma omp target parallel for num_threads(3) schedule(static, 1) firstprivate(counter) map(onHost)
  for (int i = 0; i < length; i++) {
    seen[i] = countUp(&counter);
    if (i == 0)
      onHost = omp_is_initial_device();
  }
  CHECK(!onHost);
  for (int i = 0; i < length; i++)
    CHECK(seen[i] == i / 3);

  // Each thread walks its own chain, through pointers that the compiler cannot compare.
  int *earlier = seen, *later = seen + 5;
#pragma omp target data map(seen)
#pragma omp target
  {
    omp_set_num_threads(5);
#pragma omp parallel for schedule(static, 1)
    for (int i = 0; i < length - 5; i++)
      later[i] = earlier[i] + 2;
  }
  for (int i = 0; i < length; i++)
    CHECK(seen[i] == i % 5 / 3 + i / 5 * 2);

  // A thread's own histogram, in memory that all share.
  int bins[4][2] = {0};
#pragma omp target parallel for num_threads(4) schedule(dynamic, 64)
  for (int i = 0; i < length; i++)
    bins[omp_get_thread_num()][seen[i] % 2]++;
  int counted = 0;
  for (int thread = 0; thread < 4; thread++)
    counted += bins[thread][0] + bins[thread][1];
  CHECK(counted == length);

  int before = 0, after = 0;
#pragma omp target parallel num_threads(6) reduction(+ : before)
  {
    before += 100;
#pragma omp for
    for (int i = 0; i < 3; i++)
      before += i;
  }
#pragma omp target parallel num_threads(6) reduction(+ : after)
  {
    int own = 100;
#pragma omp for nowait
    for (int i = 0; i < 3; i++)
      own += i;
    after += own;
  }
  CHECK(before == 603 && after == 603);
}
