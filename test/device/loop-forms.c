// Loops that clang writes in unusual ways. Each must run every iteration once.
// RUN: %offload-cc %s -o %t
// RUN: %run %t
// RUN: %offload-cc -ftrapv %s -o %t
// RUN: %run %t
#include "check.h"

#include <omp.h>

enum { rows = 37, columns = 29, cells = rows * columns };
static int visits[cells];

static int visit(void) { return omp_is_initial_device() ? 0 : 1; }

static void checkVisits(int count) {
  for (int cell = 0; cell < cells; cell++)
    CHECK(visits[cell] == count);
}

int main(int argc, char **argv) {
  (void)argv;
  const int height = rows * argc, width = columns * argc;
  for (int wide = 0; wide < 2; wide++) {
#pragma omp target teams distribute parallel for simd collapse(2) if (simd : wide)
    for (int row = 0; row < height; row++)
      for (int column = 0; column < width; column++)
        visits[row * width + column] += visit();
  }
  checkVisits(2);

#pragma omp target
#pragma omp teams loop num_teams(3)
  for (int cell = 0; cell < height * width; cell++)
    visits[cell] += visit();
  checkVisits(3);

  // Each iteration has its own array.
#pragma omp target teams distribute parallel for simd
  for (int cell = 0; cell < height * width; cell++) {
    int choices[4];
    for (int choice = 0; choice < 4; choice++)
      choices[choice] = cell + choice;
    visits[cell] += choices[cell % 4] - cell - cell % 4 + visit();
  }
  checkVisits(4);
}
