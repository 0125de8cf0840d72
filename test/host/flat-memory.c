// Regions that map, attach, reduce and take private copies leave nothing behind.
// REQUIRES: intel-cpu || cuda
// RUN: %offload-cc %s -o %t && %run %t %if slow %{ 1000000 %} %else %{ 20000 %}
#include "Inputs/heap.h"
#include "check.h"

#include <omp.h>

enum { WARM_UP = 5000, PLACES = 4096 };
static int values[PLACES];

int main(int argc, char **argv) {
  CHECK(argc == 2);
  const long launches = WARM_UP + strtol(argv[1], NULL, 10);
  const int weights[2] = {1, 2};
  long sum = 0, warm = 0;
  for (long launch = 0; launch < launches; launch++) {
    if (launch == WARM_UP)
      warm = heapBytes();
    struct {
      int *at;
    } view = {&values[launch % (PLACES - 1)]};
#pragma omp target teams distribute parallel for map(to : view, view.at[0 : 2])                    \
    firstprivate(weights) reduction(+ : sum)
    for (int i = 0; i < 2; i++)
      sum += view.at[i] + weights[i] + omp_is_initial_device();
  }
  const long growth = heapBytes() - warm;
  printf("the heap grew by %ld bytes\n", growth);
  CHECK(sum == 3 * launches);
  // The table's spare records come and go. A leak of one block a launch would be 640,000 bytes.
  CHECK(growth < 256 << 10);
}
