// Built three times, with a different NAME and AMOUNT for each library.
#include <omp.h>

#ifndef NAME
#define NAME add_one
#define AMOUNT 1
#endif

void NAME(int *v, int n) {
#pragma omp target teams distribute parallel for map(v[ : n])
  for (int i = 0; i < n; i++)
    v[i] += omp_is_initial_device() ? 0 : AMOUNT;
}
