// The step after the last iteration passes the largest int, which is no overflow of the program's.
// A CPU takes too long over this loop in the GPU shape.
// REQUIRES: shape-cpu || cuda || amd-gpu
// RUN: %offload-cc -ftrapv %s -o %t
// RUN: %run %t
#include "check.h"

#include <limits.h>
#include <omp.h>

int main(int argc, char **argv) {
  (void)argv;
  int reached = 0;
#pragma omp target teams distribute parallel for map(reached)
  for (int i = 0; i < INT_MAX - argc; i++)
    if (i == INT_MAX - 2)
      reached = !omp_is_initial_device();
  CHECK(reached);
}
