// The source of format-1.image, which must never be made again: it stands for users' executables.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#pragma omp begin declare target
long weights[2] = {3, 5};
long *weight = &weights[1];
#pragma omp end declare target

static long choose(int n, int k) {
  return k == 0 || k == n ? 1 : choose(n - 1, k - 1) + choose(n - 1, k);
}

void run(long *sum) {
#pragma omp target teams distribute parallel for reduction(+ : sum[0 : 1])
  for (int k = 0; k <= 10; k++) {
    long *volatile cell = malloc(sizeof *cell);
    *cell = *weight * choose(10, k);
    sum[0] += *cell;
    if (k == 5)
      printf("%s %ld on device %d\n", "middle", *cell, omp_get_device_num());
    free(cell);
  }
}
