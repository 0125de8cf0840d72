// Sizes and offsets past 32 bits survive mapping, updating and copying. Few pages are touched.
// RUN: %offload-cc %s -o %t && %run %t
#include "check.h"

#include <omp.h>

int main(void) {
  const size_t size = (1UL << 32) + 4096, far = size - 1;
  char *bytes = calloc(size, 1), copy = 0;
  CHECK(bytes);
  bytes[4095] = 1, bytes[far] = 2;
#pragma omp target data map(alloc : bytes[0 : size])
  {
#pragma omp target update to(bytes[4095 : 1])
#pragma omp target update to(bytes[far : 1])
#pragma omp target
    bytes[far] = 10 * bytes[far] + bytes[4095] + omp_is_initial_device();
    CHECK(!omp_target_memcpy(&copy, omp_get_mapped_ptr(bytes, 0), 1, 0, far, -1, 0));
#pragma omp target update from(bytes[far - 100 : 101])
  }
  CHECK(bytes[far] == 21 && copy == 21 && bytes[4095] == 1);
}
