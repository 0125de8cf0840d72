// Collapsed loops visit each point once in whatever order suits memory, and in their own order
// where the program asks for one thread.
// RUN: %offload-cc %s -o %t
// RUN: %run %t
#include "check.h"

#include <omp.h>

static void check_grid(int nx, int ny, int nz) {
  const int points = nx * ny * nz;
  int *grid = calloc(points + 1, sizeof *grid), x = -1, y = -1, z = -1;
  long sum = 0;
#pragma omp target data map(grid[0 : points])
  {
    // The outermost loop takes the smallest steps.
#pragma omp target teams distribute parallel for collapse(3) lastprivate(x, y, z) map(x, y, z)     \
    reduction(+ : sum)
    for (x = 0; x < nx; x++)
      for (y = 2 * ny; y > 0; y -= 2)
        for (z = 5; z < nz + 5; z++) {
          grid[((z - 5) * ny + y / 2 - 1) * nx + x] += x + 1000 * y + 1000000 * z;
          sum += !omp_is_initial_device();
        }
    // The middle one does.
#pragma omp target parallel for collapse(3)
    for (int k = 0; k < nz; k++)
      for (unsigned i = 0; i < (unsigned)nx; i++)
        for (long j = 0; j < ny; j++)
          grid[(k * ny + j) * nx + i] -= (int)i + 2000 * (j + 1) + 1000000 * (k + 5) - 7;
  }
  CHECK(sum == points && (points == 0 || (x == nx && y == 0 && z == nz + 5)));
  for (int i = 0; i < points; i++)
    CHECK(grid[i] == 7);
  free(grid);
}

int main(void) {
  const int sizes[][3] = {{1, 1, 1}, {0, 4, 4}, {3, 1, 70}, {67, 5, 3}, {300, 41, 29}};
  for (int i = 0; i < 5; i++)
    check_grid(sizes[i][0], sizes[i][1], sizes[i][2]);

  enum { Side = 40 };
  int chain[Side * Side] = {0};
#pragma omp target parallel for collapse(2) num_threads(1) map(chain)
  for (int i = 0; i < Side; i++)
    for (int j = 0; j < Side; j++) {
      const int before = j > 0 ? (j - 1) * Side + i : i > 0 ? (Side - 1) * Side + i - 1 : 0;
      chain[j * Side + i] = chain[before] + !omp_is_initial_device();
    }
  CHECK(chain[Side * Side - 1] == Side * Side);
}
