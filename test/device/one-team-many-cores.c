// The parallel loops of a region without `teams` may run on many cores, while the code between them
// runs once and sees their results.
// RUN: %offload-cc %s -o %t
// RUN: %run %t
#include "check.h"

#include <omp.h>

enum { N = 100003, Steps = 300, Bins = 50 };

static int a[N], b[N];

static int depth(int n) { return n <= 0 ? 0 : 1 + depth(n - 1) + depth(n - 3); }

/// Loops of every length from none up, with sums that steer the code between them.
static long relax(int onDevice, int *serialRuns) {
  long total = 0;
  int runs = 0, onHost = 1;
#pragma omp target if (onDevice) map(from : a, b, onHost) map(total, runs)
  {
    onHost = omp_is_initial_device();
    int *from = a, *to = b;
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      a[i] = b[i] = i % 97;
    for (int step = 0; step < Steps; step++) {
      const int n = step % 3 == 0 ? N : step - 1;
      long sum = 0;
      runs++;
#pragma omp parallel for reduction(+ : sum)
      for (int i = 1; i < n; i++) {
        to[i] = (from[i - 1] + from[n - i] + (int)total) % 1009;
        sum += to[i];
      }
      total = (total + sum) % 100003;
      int *const swapped = from;
      from = to;
      to = swapped;
    }
  }
  CHECK(onHost == !onDevice);
  *serialRuns = runs;
  return total;
}

/// The loops write locals of the target region, and keep stacks of their own.
static void shareLocals(void) {
  int counts[Bins], last = -1, inOrder = 0, onHost = 1;
#pragma omp target map(from : counts, last, inOrder, onHost)
  {
    onHost = omp_is_initial_device();
    int bins[Bins] = {0}, final = -1, chain = 0;
#pragma omp parallel for lastprivate(final)
    for (int i = 0; i < Bins * 4000; i++) {
      final = i + depth(i % 4);
#pragma omp atomic
      bins[i % Bins]++;
    }
#pragma omp parallel for num_threads(1)
    for (int i = 0; i < N; i++)
      chain += chain == i;
    for (int bin = 0; bin < Bins; bin++)
      counts[bin] = bins[bin];
    last = final;
    inOrder = chain;
  }
  CHECK(!onHost);
  CHECK(last == Bins * 4000 - 1 + depth(3));
  CHECK(inOrder == N);
  for (int bin = 0; bin < Bins; bin++)
    CHECK(counts[bin] == 4000);
}

int main(void) {
  int runs = 0;
  const long expected = relax(0, &runs);
  // Each launch must leave the runtime ready for the next.
  for (int launch = 0; launch < 3; launch++) {
    CHECK(relax(1, &runs) == expected);
    CHECK(runs == Steps);
    shareLocals();
  }
}
