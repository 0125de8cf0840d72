// Threads use malloc and free, and call a function declared without a prototype.
// RUN: %offload-cc %s -o %t -lm
// RUN: %run %t
#include "check.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int base();
#pragma omp declare target to(base)

enum { N = 256 };

int main(void) {
  long sums[N];
#pragma omp target teams distribute parallel for map(from : sums)
  for (int i = 0; i < N; i++) {
    int length = 1 + i % 50;
    int *first = malloc(length * sizeof(int)), *copy = malloc(length * sizeof(int));
    sums[i] = omp_is_initial_device();
    if (first && copy) {
      for (int k = 0; k < length; k++)
        first[k] = base() + i * k;
      memcpy(copy, first, length * sizeof(int));
      for (int k = 0; k < length; k++)
        sums[i] += copy[k];
    }
    free(first);
    free(copy);
  }
  for (int i = 0; i < N; i++) {
    int length = 1 + i % 50;
    CHECK(sums[i] == 9 * length + i * length * (length - 1) / 2);
  }
}

int base() { return 9; }
