// Concurrent threads print whole lines, and what does not fit the buffer is counted.
// RUN: %offload-cc %s -o %t
// RUN: %run %t 500 | sort -u | grep -cE '^([0-9]{3}) \1\.0 on the device \1$' | FileCheck %s
// CHECK: {{^}}500{{$}}
// RUN: %run %t 1000000 2>&1 >/dev/null | FileCheck %s --check-prefix=FULL
// FULL: dropped
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  const long lines = strtol(argv[argc - 1], NULL, 10);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < lines; i++)
    printf("%03d %05.1f on the %s %.3lu\n", i, (double)i,
           omp_is_initial_device() ? "host" : "device", (unsigned long)i);
}
