// A device without generic pointers and 64-bit atomics, like Mesa's, runs the kernels' last
// variant.
// REQUIRES: level-zero && O2
// RUN: %offload-cc %s -o %t
// RUN: %run %mock-opencl OMP_SPIRV_MOCK_DEVICE=svm-gpu LIBOMPTARGET_HEAP_SIZE=2M \
// RUN:   OMP_SPIRV_MOCK_WITHOUT=generic-pointers,int64-atomics %t | FileCheck %s
// CHECK: from a local array
//
// The program's own 64-bit atomic is refused by name.
// RUN: not --crash %run %mock-opencl OMP_SPIRV_MOCK_DEVICE=svm-gpu \
// RUN:   OMP_SPIRV_MOCK_WITHOUT=int64-atomics %t wide 2>&1 | grep 'it needs Int64Atomics, which'
#include "check.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 8, TEAMS = 16, ROUNDS = 4000 };

/// Far more is allocated than the heap holds, and no two threads may get the same block.
static void reuseBlocks(void) {
  int wrong = 0;
#pragma omp target teams distribute parallel for num_teams(TEAMS) reduction(+ : wrong)
  for (int id = 0; id < TEAMS * THREADS; ++id)
    for (int round = 0; round < ROUNDS; ++round) {
      volatile int *blocks[3];
      for (int at = 0; at < 3; ++at)
        *(blocks[at] = malloc(sizeof(int))) = id * 3 + at;
      for (int at = 0; at < 3; ++at) {
        wrong += *blocks[at] != id * 3 + at;
        free((void *)blocks[at]);
      }
    }
  CHECK(wrong == 0);
}

static void pointAnywhere(void) {
  int mapped = 0;
  int ownSum = 0;
  int teamSum = 0;
#pragma omp target teams num_teams(1) map(mapped, ownSum, teamSum)
  {
    int ofTeam = 0;
#pragma omp parallel for num_threads(THREADS)
    for (int id = 0; id < THREADS; ++id) {
      int own = 0;
      int *volatile places[3] = {&own, &ofTeam, &mapped};
      for (int at = 0; at < 3; ++at) {
#pragma omp atomic
        *places[at] += at + 1;
      }
#pragma omp atomic
      ownSum += own;
    }
    teamSum = ofTeam;
    char text[] = "from a local array?";
    text[sizeof text - 2] = (char)(teamSum - 2 * THREADS);
    printf("%s\n", text);
  }
  CHECK(ownSum == THREADS && teamSum == 2 * THREADS && mapped == 3 * THREADS);
}

static void takeTurns(void) {
  int next = 0;
  int depths = 0;
#pragma omp target map(next, depths)
  {
    omp_nest_lock_t lock;
    omp_init_nest_lock(&lock);
#pragma omp parallel for num_threads(THREADS) schedule(dynamic) ordered
    for (int at = 0; at < 100; ++at) {
      omp_set_nest_lock(&lock);
      depths += omp_test_nest_lock(&lock);
      omp_unset_nest_lock(&lock);
      omp_unset_nest_lock(&lock);
#pragma omp ordered
      next += next == at;
    }
  }
  CHECK(next == 100 && depths == 200);
}

int main(int argc, char **argv) {
  (void)argv;
  if (argc > 1) {
    long count = 0;
#pragma omp target teams distribute parallel for map(count)
    for (int at = 0; at < 100; ++at) {
#pragma omp atomic
      ++count;
    }
    return count != 100;
  }
  reuseBlocks();
  pointAnywhere();
  takeTurns();
}
