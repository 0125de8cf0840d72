// A long loop body gets a GPU thread for each iteration, whatever the clauses and bounds.
// RUN: %offload-cc %s -o %t
// RUN: %run %t
#include "check.h"

#include <omp.h>

enum { Most = 5000 };

static int sums[Most];

// NOLINTBEGIN(bugprone-macro-parentheses): neither a type nor a clause can have them.
#define PRAGMA(text) _Pragma(#text)
#define CHECK_LOOP(Type, first, end, step, clauses)                                                \
  {                                                                                                \
    PRAGMA(omp target teams distribute parallel for map(sums) clauses)                             \
    for (Type i = (first); i < (end); i += (step))                                                 \
      for (int j = 0; j < length; j++)                                                             \
        sums[i] += omp_is_initial_device() ? 0 : (sums[i] & 1) + 2;                                \
    checkAndClear(first, end, step, length);                                                       \
  }
// NOLINTEND(bugprone-macro-parentheses)

static void checkAndClear(int first, int end, int step, int length) {
  for (int i = 0; i < Most; i++) {
    CHECK(sums[i] == (i >= first && i < end && (i - first) % step == 0 ? 2 * length : 0));
    sums[i] = 0;
  }
}

static void checkLoops(int first, int end, int step, int threads, int length) {
  CHECK_LOOP(int, first, end, step, )
  CHECK_LOOP(long, 0, end, 1, num_threads(256))
  CHECK_LOOP(int, first, end, 1, num_threads(32))
  CHECK_LOOP(int, first, end, step, num_threads(threads))
  CHECK_LOOP(short, first, (short)end, 1, num_teams(3) thread_limit(threads))
  CHECK_LOOP(int, 0, Most, 1, num_teams(2) num_threads(1024))
}

int main(int count, char **arguments) {
  (void)arguments;
  const int length = count + 2;
  checkLoops(0, Most, 1, 7, length);
  checkLoops(11, Most - 1, 3, 1, length);
  checkLoops(0, 1, 1, 600, length);
  checkLoops(9, -4, 2, 64, length);
}
