// Independent nowait regions run at once, even if they map the same input: each waits for the
// other.
// UNSUPPORTED: cuda, intel-gpu, amd-gpu
// RUN: %offload-cc %s -o %t && %run env POCL_CPU_MIN_CU_COUNT=2 %t
#include "check.h"

#include <omp.h>

int main(void) {
  int *arrived = omp_target_alloc(sizeof(int), 0), input[2] = {10, 20}, output[2] = {0};
  omp_target_memset(arrived, 0, sizeof(int), 0);
  for (int side = 0; side < 2; side++) {
#pragma omp target nowait is_device_ptr(arrived) map(to : input) map(from : output[side : 1])
    {
      int seen;
#pragma omp atomic
      ++*arrived;
      do {
#pragma omp atomic read
        seen = *arrived;
      } while (seen < 2);
      output[side] = input[side] + omp_is_initial_device();
    }
  }
#pragma omp taskwait
  CHECK(output[0] == 10 && output[1] == 20);
}
