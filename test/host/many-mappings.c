// A live mapping costs little memory, and does not slow a region that uses others.
// REQUIRES: intel-cpu
// RUN: %offload-cc %s -o %t && %run %t
#include "Inputs/heap.h"
#include "check.h"

#include <omp.h>

enum { FEW = 1000, MANY = 1000000, USED = 100 };
static long cells[MANY + USED];

static void mapCells(int first, int end) {
  for (int i = first; i < end; i++) {
#pragma omp target enter data map(alloc : cells[i : 1])
  }
}

struct Handle {
  long *cell;
};
#pragma omp declare mapper(struct Handle handle) map(handle, handle.cell[0 : 1])

static double shortestRegion(struct Handle *handles) {
  double shortest = 1e9;
  for (int round = 0; round < 3000; round++) {
    const double start = omp_get_wtime();
#pragma omp target map(alloc : handles[0 : USED])
    *handles[0].cell = omp_is_initial_device();
    const double time = omp_get_wtime() - start;
    shortest = time < shortest ? time : shortest;
  }
  return shortest;
}

int main(void) {
  struct Handle handles[USED];
  for (int i = 0; i < USED; i++)
    handles[i].cell = &cells[i * (MANY / USED)];
#pragma omp target enter data map(to : handles)
  mapCells(1, FEW + 1);
  const double amongFew = shortestRegion(handles);

  const size_t before = heapBytes();
  mapCells(FEW + 1, MANY + USED);
  const size_t bytesEach = (heapBytes() - before) / (MANY - FEW);
  const double amongMany = shortestRegion(handles);

  printf("%zu bytes a mapping; %.1f us among few, %.1f us among many\n", bytesEach, amongFew * 1e6,
         amongMany * 1e6);
  CHECK(bytesEach <= 256);
  // A search through all of them would take a thousand times as long.
  CHECK(amongMany <= 10 * amongFew);
#pragma omp target update from(cells[0 : 1])
  CHECK(cells[0] == 0);
}
