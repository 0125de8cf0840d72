// An archive member with a kernel of its own.
#include <omp.h>

void fill(int *v, int n) {
#pragma omp target teams distribute parallel for map(from : v[ : n])
  for (int i = 0; i < n; i++)
    v[i] = omp_is_initial_device() ? 0 : i;
}
