// Device printf handles %s, widths and precisions, and keeps each thread's line whole.
// RUN: %offload-cc %s -o %t
// RUN: %run %t | LC_ALL=C sort > %t.out
// RUN: diff %S/Inputs/printf-strings-and-widths.txt %t.out
#include <omp.h>
#include <stdio.h>

int main(void) {
  char label[] = "mapped";
  int on_host = 0;

#pragma omp target teams distribute parallel for map(to : label) reduction(+ : on_host)
  for (int i = 0; i < 40; i++) {
    const char *parity = i % 2 ? "odd" : "even";
    printf("%02d [%-6s] [%8s] [%7.2f] [%#06x] [%ld] 100%%\n", i, parity, label, i / 4.0, i + 1,
           i * 10000000000L);
    on_host += omp_is_initial_device();
  }

  if (on_host)
    fprintf(stderr, "the region ran on the host\n");
  return on_host != 0;
}
