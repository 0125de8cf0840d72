// unified_shared_memory copies nothing where the device reaches host memory, else is refused.
// RUN: %offload-cc %s -o %t
// RUN: %if level-zero %{ not --crash %run %t 2>&1 | FileCheck %s %} %else %{ %run %t %}
// UNSUPPORTED: cuda, amd-gpu
// CHECK: requires unified_shared_memory, but kernels on device 0 {{.*}} cannot reach
#include "check.h"

#include <omp.h>
#include <stdint.h>

#pragma omp requires unified_shared_memory

#pragma omp begin declare target
int global = 1;
#pragma omp end declare target

struct Node {
  int value;
  struct Node *next;
};

int main(void) {
  struct Node last = {20, NULL}, first = {300, &last};
  uintptr_t address = 0;
  global = 4;
#pragma omp target map(to : first) map(from : address)
  {
    for (struct Node *node = &first; node; node = node->next)
      global += node->value + omp_is_initial_device();
    address = (uintptr_t)&first;
  }
  CHECK(global == 324 && address == (uintptr_t)&first);
  CHECK(omp_target_is_accessible(&first, sizeof first, 0));

  // None of these may stay queued.
  int seen = 0;
  for (int step = 0; step < first.value; step++) {
#pragma omp target
    last.value = step;
    seen += last.value == step;
  }
  CHECK(seen == 300);
}
