// The asynchronous copies obey their dependences, and libomp's allocators reach the device's.
// RUN: %offload-cc %s -o %t && %run %t
#include "check.h"

#include <omp.h>
#include <unistd.h>

enum { SIDE = 8, BYTES = SIDE * SIDE * sizeof(int) };

int main(void) {
  const int device = omp_get_default_device(), host = omp_get_initial_device();
  int row[SIDE] = {0}, corner[2][2] = {0};
  int *matrix = omp_alloc(BYTES, llvm_omp_target_device_mem_alloc);
  int *factor = omp_alloc(sizeof(int), llvm_omp_target_shared_mem_alloc);
  int *result = omp_alloc(BYTES, llvm_omp_target_host_mem_alloc);
  CHECK(matrix && factor && result);
  CHECK(omp_target_is_accessible(result + 1, BYTES - sizeof(int), device));
  *factor = 3;

  omp_depend_t order;
  // Only the second of its dependences matters.
#pragma omp depobj(order) depend(iterator(i = 0 : 2), inout : (i ? row : corner[0])[0])
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task depend(out : row)
    {
      usleep(50000);
      for (int i = 0; i < SIDE; i++)
        row[i] = i;
    }
    omp_target_memset_async(matrix, 0xff, BYTES, device, 1, &order);
    CHECK(
        !omp_target_memcpy_async(matrix, row, sizeof row, sizeof row, 0, device, host, 1, &order));
#pragma omp target is_device_ptr(matrix, factor) nowait depend(inout : row)
    for (int i = 0; i < SIDE * SIDE; i++)
      matrix[i] = matrix[i] * *factor + omp_is_initial_device();
    // These arrays need not outlive the call.
    CHECK(!omp_target_memcpy_rect_async(corner, matrix, sizeof(int), 2, (size_t[]){2, 2},
                                        (size_t[]){0, 0}, (size_t[]){0, 4}, (size_t[]){2, 2},
                                        (size_t[]){SIDE, SIDE}, host, device, 1, &order));
#pragma omp taskwait
  }
  CHECK(corner[0][1] == -3 && corner[1][0] == 12 && corner[1][1] == 15);
  CHECK(!omp_target_memcpy(result, matrix, BYTES, 0, 0, host, device));
  CHECK(result[SIDE + 7] == 21);

  omp_free(matrix, llvm_omp_target_device_mem_alloc);
  omp_free(factor, llvm_omp_target_shared_mem_alloc);
  omp_free(result, llvm_omp_target_host_mem_alloc);
}
