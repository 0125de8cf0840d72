// Regions stay queued, but nothing in the program can tell.
// REQUIRES: O2
// RUN: %offload-cc %s -o %t -lm
// RUN: %run env LIBOMPTARGET_INFO=16 %t > %t.out 2> %t.log
// RUN: FileCheck %s --check-prefix=OUT < %t.out
// RUN: sed -nE 's/.*kernel (\w+):[0-9]+ stays queued/\1/p' %t.log | uniq | FileCheck %s \
// RUN:   --match-full-lines --implicit-check-not='{{[a-z]}}'
// DEFINE: %{never} = LIBOMPTARGET_INFO=16 %t 2> %t.log && not grep 'stays queued' %t.log
// RUN: %run env LIBOMPTARGET_SPIRV_WAIT=always %{never}
// RUN: %run env LIBOMPTARGET_PLUGIN_PROFILE=1 %{never}
#include "check.h"

#include <omp.h>
#include <stdio.h>

void *llvm_omp_target_alloc_host(size_t size, int device);
void llvm_omp_target_free_host(void *block, int device);

enum { size = 1000 };
int steps = 20;
static int first[size], second[size];

static int total(void) { return steps * (steps - 1) / 2; }

// CHECK: advance
__attribute__((noinline)) void advance(const int *from, int *to, int step) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < size; i++)
    to[i] = from[size - 1 - i] + step;
}

static void swapsPointers(void) {
  int *from = first;
  int *to = second;
#pragma omp target data map(first) map(alloc : second)
  for (int step = 0; step < steps; step++) {
    advance(from, to, step);
    int *old = from;
    from = to;
    to = old;
  }
  CHECK(first[0] == total() && first[size - 1] == total());
}

// The host changes each source as soon as its directive returns. The table's block is freed then.
// CHECK: copiesIn
static void copiesIn(void) {
  int sum[1] = {0};
  int updated[1];
  int private[2];
  int table[2];
#pragma omp target data map(sum) map(alloc : updated)
  for (int step = 0; step < steps; step++) {
    updated[0] = private[1] = table[1] = step;
#pragma omp target update to(updated)
#pragma omp target firstprivate(private) map(to : table)
    sum[0] += updated[0] + private[1] + table[1];
  }
  CHECK(sum[0] == 3 * total());
}

static void copiesBack(void) {
  int seen = 0;
  for (int step = 0; step < steps; step++) {
    int value = 0;
#pragma omp target map(value)
    value = step;
    seen += value;
  }
  CHECK(seen == total());
}

// Through an argument, a stored pointer and an integer.
static void sharesMemory(void) {
  int *shared = llvm_omp_target_alloc_host(sizeof(int), 0);
  int *holder[1] = {shared};
  int seen = 0;
  for (int step = 0; step < steps; step++) {
#pragma omp target is_device_ptr(shared)
    *shared = step;
    seen += *shared;
  }
#pragma omp target data map(to : holder)
  for (int step = 0; step < steps; step++) {
#pragma omp target
    *holder[0] = step;
    seen += *shared;
  }
  const unsigned long address = (unsigned long)shared;
  for (int step = 0; step < steps; step++) {
#pragma omp target
    *(int *)address = step;
    seen += *shared;
  }
  CHECK(seen == 3 * total());
  llvm_omp_target_free_host(shared, 0);
}

// OUT:      device 0
// OUT-NEXT: device 1
// OUT-NEXT: host 1
// OUT-NEXT: device 2
static void prints(void) {
  for (int step = 0; step < steps; step++) {
#pragma omp target
    printf("device %d\n", step);
    if (step == 1)
      printf("host %d\n", step);
  }
}

// Threads meet at barriers, and whichever is last to leave the table frees it.
// CHECK: takesTurns
static void takesTurns(void) {
  int counts[2] = {0};
  const int table[2] = {1, 2};
#pragma omp target data map(counts)
#pragma omp parallel num_threads(2)
  for (int turn = 0; turn < 4; turn++) {
    const int mine = (omp_get_thread_num() + turn) % 2;
#pragma omp target data map(to : table)
    for (int step = 0; step < steps; step++) {
#pragma omp target
      counts[mine] += table[mine];
    }
#pragma omp barrier
  }
  CHECK(counts[0] == 4 * steps && counts[1] == 8 * steps);
}

// A clock that stopped before the work did would leave that work to the copy after it.
// CHECK: isTimed
static void isTimed(void) {
  double value[1] = {1};
  int isCopyShorter = 0;
  // A busy machine may hold up one copy.
#pragma omp target data map(value)
  for (int attempt = 0; attempt < 5 && !isCopyShorter; attempt++) {
    const double start = omp_get_wtime();
    for (int step = 0; step < steps; step++) {
#pragma omp target
      for (int i = 0; i < 500000; i++)
        value[0] = 1 + 1 / value[0];
    }
    const double stop = omp_get_wtime();
#pragma omp target update from(value)
    isCopyShorter = omp_get_wtime() - stop < stop - start;
  }
  CHECK(isCopyShorter);
}

int main(void) {
  swapsPointers();
  copiesIn();
  copiesBack();
  sharesMemory();
  prints();
  takesTurns();
  isTimed();
}
