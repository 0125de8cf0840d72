// With -ffast-math, functions are still close, and right where an approximation has no value.
// OpenCL leaves the accuracy to the driver, and Intel's for CPUs gives only some ten bits.
// RUN: %offload-cc -ffast-math %s -o %t -lm
// RUN: %run %t
#include "check.h"

#include <math.h>
#include <omp.h>

enum { Points = 60, Functions = 14 };

#define EVALUATE(results, x, suffix)                                                               \
  {                                                                                                \
    const double values[Functions] = {sqrt##suffix(x),                                             \
                                      sin##suffix(x),                                              \
                                      cos##suffix(x),                                              \
                                      tan##suffix((x) / 8),                                        \
                                      exp##suffix(x),                                              \
                                      exp2##suffix(-(x)),                                          \
                                      log##suffix(x),                                              \
                                      log2##suffix(x),                                             \
                                      log10##suffix(x),                                            \
                                      3 / sqrt##suffix(x),                                         \
                                      ((x) + 1) / ((x) * (x) - 200),                               \
                                      pow##suffix(x, (x) / 3),                                     \
                                      pow##suffix(-(x), (int)(x)),                                 \
                                      pow##suffix((int)(x) % 2, floor##suffix((x) / 2))};          \
    for (int function = 0; function < Functions; function++)                                       \
      (results)[function] = values[function];                                                      \
  }

int main(void) {
  double found[Points][Functions];
  int onHost = 0;
#pragma omp target teams distribute parallel for map(from : found) reduction(+ : onHost)
  for (int point = 0; point < Points; point++) {
    const float x = (float)(point + 1) / 8;
    EVALUATE(found[point], x, f)
    onHost += omp_is_initial_device();
  }
  CHECK(onHost == 0);
  for (int point = 0; point < Points; point++) {
    const double x = (point + 1) / 8.0;
    double expected[Functions];
    EVALUATE(expected, x, )
    for (int function = 0; function < Functions; function++)
      CHECK(fabs(found[point][function] - expected[function]) <=
            2e-3 * (1 + fabs(expected[function])));
  }
}
