// Which regions run in a CPU's vectors, and why the others do not.
// RUN: %offload-cc -fopenmp-extensions %s -shared -fPIC -o %t -Xoffload-linker-spirv64 --report \
// RUN:   -Xoffload-linker-spirv64 --jobs=1 2>&1 | grep -A2 'on a CPU' > %t.report
// RUN: plan() { grep -A2 "in $1 at" %t.report | FileCheck %s --check-prefix=$2; }
// RUN: plan tiled GANGS; plan shuffles GANGS; plan leaves GANGS; plan escapes LOOP
// RUN: plan alongRows PLAIN; plan inOrder PLAIN; plan locked LOCKED; plan few FEW
// RUN: plan scattered SCATTERED; plan separate SEPARATE; plan storesAndLeaves STORES; plan wide WIDE
// RUN: plan stirs LOOP; plan limited LOOP; plan rowTimesColumn LOOP; plan wholeRows PLAIN
// RUN: plan downColumns LOOP; plan searches LOOP; plan leavesUnset LOOP
// A sum that may be reordered gets vectors of its own. Any other recurrence still needs a gang.
// RUN: %offload-cc -fopenmp-extensions -ffast-math %s -shared -fPIC -o %t -Xoffload-linker-spirv64 \
// RUN:   --report -Xoffload-linker-spirv64 --jobs=1 2>&1 | grep -A2 'on a CPU' > %t.report
// RUN: plan rowTimesColumn PLAIN; plan limited LOOP; plan converges LOOP
// GANGS:     parallel region: its threads run in step, in vectors
// LOOP:      parallel region: a loop whose iterations run 16 at a time
// PLAIN:     parallel region: a plain loop
// LOCKED:    take turns{{.*}}wait for a lock
// FEW:       take turns{{.*}}too few threads
// SCATTERED: one after another{{.*}}vectors would gain little
// SEPARATE:  take turns
// STORES:    take turns
// WIDE:      take turns{{.*}}a type that vectors cannot hold
#include <omp.h>
#include <ompx.h>

void tiled(float *a) {
#pragma omp target parallel num_threads(64)
  {
    const float next = a[omp_get_thread_num() + 1];
#pragma omp barrier
    a[omp_get_thread_num()] = next;
  }
}

void few(float *a) {
#pragma omp target parallel num_threads(4)
  {
    const float next = a[omp_get_thread_num() + 1];
#pragma omp barrier
    a[omp_get_thread_num()] = next;
  }
}

void wide(__int128 *a) {
#pragma omp target parallel num_threads(64)
  {
    const __int128 next = a[omp_get_thread_num() + 1];
#pragma omp barrier
    a[omp_get_thread_num()] *= next;
  }
}

void locked(float *a) {
#pragma omp target parallel num_threads(64)
#pragma omp critical
  a[0] *= a[omp_get_thread_num()];
}

void scattered(int *a, const int *next) {
#pragma omp target parallel num_threads(64)
  a[next[omp_get_thread_num()]] = next[next[next[omp_get_thread_num()]]];
}

void shuffles(int *a) {
#pragma omp target teams ompx_bare num_teams(1) thread_limit(64)
  a[ompx_thread_id_x()] = ompx_shfl_down_sync_i(~0UL, ompx_thread_id_x(), 1, 32);
}

// The two calls pair up with each other, which lanes in step cannot do.
void separate(int *a) {
#pragma omp target teams ompx_bare num_teams(1) thread_limit(64)
  if (ompx_thread_id_x() % 2)
    a[ompx_thread_id_x()] = ompx_shfl_down_sync_i(~0UL, a[64], 1, 32);
  else
    a[ompx_shfl_down_sync_i(~0UL, a[65], 3, 32) + 100] = 1;
}

void leaves(int *a, int n) {
#pragma omp target teams ompx_bare num_teams(1) thread_limit(64)
  if (ompx_thread_id_x() < n) {
    const int next = a[ompx_thread_id_x() + 1];
    ompx_sync_block_acq_rel();
    a[ompx_thread_id_x()] = next;
  }
}

void storesAndLeaves(int *a, int n) {
#pragma omp target teams ompx_bare num_teams(1) thread_limit(64)
  {
    int value = 0;
    if (ompx_thread_id_x() < n) {
      ompx_sync_block_acq_rel();
      value = a[n];
    }
    a[ompx_thread_id_x()] = value;
  }
}

void escapes(int *steps, const float *start, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    int count = 0;
    for (float x = start[i]; x < 4 && count < 100; count++)
      x = x * x + start[i];
    steps[i] = count;
  }
}

// Each lane would read a row of its own.
void alongRows(int *sums, const int *table, int n) {
#pragma omp target teams distribute parallel for
  for (int row = 0; row < n; row++)
    for (int i = 0; i < n; i++)
      sums[row] += table[row * n + i];
}

// With a limit of 1, an iteration may use what the one before it stored.
void inOrder(float *a, int n, int limit) {
#pragma omp target teams distribute parallel for num_teams(1) thread_limit(limit)
  for (int i = 1; i < n; i++)
    for (int step = 0; step < n; step++)
      a[i] = a[i - 1] * a[i] + 1;
}

void stirs(unsigned *a, int n, int rounds) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    unsigned state = a[i];
    for (int round = 0; round < rounds; round++)
      state ^= (state << 13) + (state >> 7);
    a[i] = state;
  }
}

void limited(float *a, int n, int teams, int threads) {
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads)
  for (int i = 0; i < n; i++) {
    float x = a[i];
    while (x < 100)
      x = (x * x) + 1;
    a[i] = x;
  }
}

void converges(double *roots, int n, int steps) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    double root = 1;
    for (int step = 0; step < steps; step++)
      root = (root + (i / root)) / 2;
    roots[i] = root;
  }
}

struct Terms {
  float factor;
};

static void choose(struct Terms *terms, int kind, float x) {
  if (kind == 0)
    terms->factor = x * 3;
  else if (kind == 1)
    terms->factor = x + 2;
}

void leavesUnset(float *a, const int *kinds, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    struct Terms terms;
    choose(&terms, kinds[i], a[i]);
    a[i] = __builtin_expf(terms.factor);
  }
}

void searches(int *found, const float *sorted, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    int at = 0;
    for (int step = n / 2; step > 0; step /= 2)
      at += sorted[at + step] < (float)i ? step : 0;
    found[i] = at;
  }
}

void rowTimesColumn(float *y, const float *table, const float *x, int n) {
#pragma omp target teams distribute parallel for
  for (int row = 0; row < n; row++)
    for (int i = 0; i < n; i++)
      y[row] += table[(row * n) + i] * x[i];
}

// Integers may be added in any order, so each row has vectors of its own.
void wholeRows(int *y, const int *table, const int *x, int n) {
#pragma omp target teams distribute parallel for
  for (int row = 0; row < n; row++)
    for (int i = 0; i < n; i++)
      y[row] += table[(row * n) + i] * x[i];
}

void downColumns(float *table, int n) {
#pragma omp target teams distribute parallel for
  for (int column = 0; column < n; column++)
    for (int row = 0; row < n; row++)
      table[(row * n) + column] += 1;
}
