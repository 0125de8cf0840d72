// y = a * x + y on the default device, and then the sum of y.
//   clang -O2 -fopenmp -fopenmp-targets=spirv64 saxpy.c && ./a.out
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  const int n = 1 << 20;
  const float a = 2;
  float *x = malloc(n * sizeof *x);
  float *y = malloc(n * sizeof *y);
  for (int i = 0; i < n; i++) {
    x[i] = (float)i;
    y[i] = 1;
  }

  double sum = 0;
  int onHost = 1;
#pragma omp target data map(to : x[0 : n]) map(y[0 : n])
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      y[i] = a * x[i] + y[i];

#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++)
      sum += y[i];

#pragma omp target map(from : onHost)
    onHost = omp_is_initial_device();
  }
  free(x);
  free(y);

  // The first n odd numbers add up to n squared.
  const int right = sum == (double)n * n;
  printf("sum = %.0f (%s), ", sum, right ? "right" : "WRONG");
  if (onHost)
    printf("computed on the host\n");
  else
    printf("computed on device %d\n", omp_get_default_device());
  return !right;
}
