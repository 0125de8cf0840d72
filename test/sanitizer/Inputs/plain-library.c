// Linked without the sanitizer, so nothing sees its kernels' accesses.
#include <stdlib.h>

void setAll(int *a, int n, int value) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    a[i] = value;
}

int *allocateOnDevice(void) {
  int *cell = NULL;
#pragma omp target map(from : cell)
  *(cell = malloc(sizeof *cell)) = 9;
  return cell;
}
