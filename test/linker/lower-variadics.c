// RUN: %check-pass program
// CHECK: store i64
// CHECK: call spir_func i32 @__omp_spirv_uncounted_printf(ptr {{[^,]*}}, ptr %
#include <stdio.h>

void run(int n) {
#pragma omp target
  printf("%d %d\n", n, n + 1);
}
