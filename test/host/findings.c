// Under its table, the profile says what wastes much of the time, and is silent about the rest.
// Each waste here is nearly all that its run does, so that it shows on a fast or a busy machine.
// test/unit/host/FindingsTest.cpp tries the thresholds, with times that it sets itself.
// RUN: %offload-cc -g %s -o %t
// DEFINE: %{profile} = env POCL_CPU_MAX_CU_COUNT=4 LIBOMPTARGET_PLUGIN_PROFILE=T %t
// DEFINE: %{cpu} = %build/test/run-on pocl cpu %{profile}
// RUN: %{cpu} copies 2>&1 | FileCheck %s --check-prefix=COPIES --implicit-check-not='goes to'
// RUN: %{cpu} changes 2>&1 | FileCheck %s --check-prefix=CHANGES --implicit-check-not='goes to'
// RUN: %{cpu} routine 2>&1 | FileCheck %s --check-prefix=ROUTINE
// RUN: %{cpu} sparse 2>&1 | FileCheck %s --check-prefix=SPARSE
// RUN: %{cpu} plan 2>&1 | FileCheck %s --check-prefixes=PLAN,CPU
// RUN: %build/test/run-on pocl gpu %{profile} plan 2>&1 | FileCheck %s --check-prefixes=PLAN,GPU
#include "check.h"

#include <omp.h>
#include <string.h>

enum { count = 1 << 20, steps = 500 };
int field[count];
int weights[count];

// COPIES: copyEachStep:[[#@LINE+6]] plain loop, vectorised
// COPIES: % of that time goes to copies of data that has not changed
// COPIES-DAG: % findings.c:[[#@LINE+4]]: 998 copies to the device of 'field', 'weights', 4185.9 MB
// COPIES-DAG: % findings.c:[[#@LINE+3]]: 500 copies to the host of 'weights', 2097.2 MB
static void copyEachStep(void) {
  for (int step = 0; step < steps; step++) {
#pragma omp target teams distribute parallel for map(field, weights)
    for (int i = 0; i < count; i++)
      field[i] += weights[i] + 1;
  }
}

// One changed byte is enough, and each copy is then needed.
// CHANGES: copy to device
static void changeEachStep(void) {
#pragma omp target data map(alloc : field)
  for (int step = 0; step < steps; step++) {
    field[count / 3] = step;
#pragma omp target update to(field)
  }
}

// The calls that the compiler makes of one count together.
static void copyByRoutine(void) {
  void *device = omp_target_alloc(sizeof field, 0);
#pragma unroll 2
  for (int step = 0; step < steps; step++)
    // ROUTINE: % findings.c:[[#@LINE+1]]: 499 copies to the device, 2093.0 MB in all
    CHECK(omp_target_memcpy(device, field, sizeof field, 0, 0, 0, omp_get_initial_device()) == 0);
}

static unsigned stir(unsigned value, int rounds) {
  for (int round = 0; round < rounds; round++)
    value = (value * value) ^ (value >> 7) ^ round;
  return value;
}

// SPARSE: % of that time goes to launches that fill little of the device
static void fillLittle(int rows) {
  unsigned results[2] = {1, 2};
  // SPARSE-DAG: findings.c:[[#@LINE+1]]: 1 team of 1 thread can use 25% of it, because it has no `teams`
#pragma omp target
  results[0] = stir(results[0], 20000000);
  // SPARSE-DAG: findings.c:[[#@LINE+1]]: 2 teams of {{.*}} 50% of it, because its loop has only 2 iterations
#pragma omp target teams distribute parallel for
  for (int row = 0; row < rows; row++)
    results[row] = stir(results[row], 20000000);
}

// PLAN: % of that time goes to kernels that missed a faster plan
// CPU-NEXT: findings.c:[[#@LINE+5]]: its threads take turns, {{.*}} a thread may wait for a lock
// GPU-NEXT: findings.c:[[#@LINE+4]]: {{.*}}its threads run in rounds, {{.*}} a thread may wait for a lock
static void missPlan(void) {
  omp_lock_t lock;
  unsigned total = 0;
#pragma omp target teams num_teams(8) map(total) private(lock)
  {
    omp_init_lock(&lock);
#pragma omp parallel num_threads(4)
    {
      const unsigned part = stir(omp_get_thread_num(), 1000000);
      omp_set_lock(&lock);
#pragma omp atomic
      total += part;
      omp_unset_lock(&lock);
    }
  }
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  if (strcmp(argv[1], "copies") == 0)
    copyEachStep();
  if (strcmp(argv[1], "changes") == 0)
    changeEachStep();
  if (strcmp(argv[1], "routine") == 0)
    copyByRoutine();
  if (strcmp(argv[1], "sparse") == 0)
    fillLittle(argc);
  if (strcmp(argv[1], "plan") == 0)
    missPlan();
}
