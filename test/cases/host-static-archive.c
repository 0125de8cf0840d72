// Kernels link from a static archive, and a kernel here calls a parallel loop in another file.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %offload-cc -c %S/Inputs/fill.c %S/Inputs/squares.c
// RUN: %offload-cc -c %s -o main.o
// RUN: ar rcs libwork.a fill.o squares.o
// RUN: %offload-cc main.o -L. -lwork -o main
// RUN: %run ./main
#include "check.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

void fill(int *v, int n);
long sum_of_squares(const int *v, int n);
#pragma omp declare target to(sum_of_squares)

int main(void) {
  enum { N = 1000 };
  int v[N];
  long sum = 0;
  fill(v, N);
#pragma omp target map(to : v) map(from : sum)
  sum = sum_of_squares(v, N) + omp_is_initial_device();
  CHECK(sum == (N - 1L) * N * (2 * N - 1) / 6);
}
