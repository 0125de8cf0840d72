// A program that requires unified_shared_memory may use any host pointer, but still no null one.
// REQUIRES: shape-cpu
// RUN: %offload-cc -fsanitize=address %s -o %t
// RUN: not --crash %run %t 2>&1 | FileCheck %s
#include "check.h"

#pragma omp requires unified_shared_memory

static void set(int *cell) {
#pragma omp target
  *cell = 5;
}

int main(void) {
  int value = 0;
  set(&value);
  // CHECK: value 5
  fprintf(stderr, "value %d\n", value);
  // CHECK-NEXT: error: a kernel writes through a null pointer{{$}}
  // CHECK: note: compile with -g
  set(NULL);
}
