// Dynamic, guided and ordered loops, sections and single copyprivate each do their work once.
// RUN: %offload-cc %s -o %t -lm
// RUN: %run %t
#include "check.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1000 };

int main(void) {
  int value[N] = {0}, order[N] = {0}, used = 0, part[3] = {0}, singles = 0, wrong = 0;

#pragma omp target parallel num_threads(24) map(value, order, used, part, singles)                 \
    reduction(+ : wrong)
  {
#pragma omp for schedule(dynamic, 7)
    for (int i = 0; i < N; i++)
      value[i] += i;
#pragma omp for schedule(guided, 2)
    for (long i = 0; i < N; i++)
      value[N - 1 - i] *= 3;
#pragma omp for ordered schedule(dynamic)
    for (int i = 0; i < N; i++)
      if (i % 4 == 1) {
#pragma omp ordered
        order[used++] = value[i];
      }
#pragma omp sections
    {
      part[0] += value[1];
#pragma omp section
      part[1] += value[2];
#pragma omp section
      part[2] += used;
    }
    int token = -1;
#pragma omp single copyprivate(token)
    token = part[0] + part[1] + part[2] + singles++;
    wrong += token != 9 + N / 4 || omp_is_initial_device();
  }

  CHECK(wrong == 0 && singles == 1 && used == N / 4);
  for (int i = 0; i < N; i++)
    CHECK(value[i] == 3 * i);
  for (int i = 0; i < N / 4; i++)
    CHECK(order[i] == 3 * (4 * i + 1));
}
