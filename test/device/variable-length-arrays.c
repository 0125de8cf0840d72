// Arrays of variable length: a team's, a thread's, as parameters and in reductions.
// RUN: %offload-cc %s -o %t
// RUN: %run %t
#include "Inputs/expect.h"

static double trace(int side, double matrix[side][side]) {
  double diagonal[side], sum = 0;
  for (int i = 0; i < side; i++)
    diagonal[i] = matrix[i][i];
  for (int i = 0; i < side; i++)
    sum += diagonal[side - 1 - i];
  return sum;
}

int main(int argc, char **argv) {
  (void)argv;
  const int side = argc + 6;
  double matrix[side][side];
  for (int i = 0; i < side * side; i++)
    matrix[i / side][i % side] = i;
#pragma omp target teams num_teams(3) thread_limit(4)
  {
    double shared[side];
#pragma omp parallel for
    for (int i = 0; i < side; i++) {
      int own[i + 1];
      own[i] = i + omp_get_team_num();
      shared[i] = own[i] * trace(side, matrix);
    }
    EXPECT(shared[side - 1] == (6 + omp_get_team_num()) * 168);
  }
  VERIFY();

  long *bins = calloc(side + 1, sizeof *bins);
  int visits = 0;
#pragma omp target teams distribute parallel for reduction(+ : bins[1 : side], visits)
  for (int i = 0; i < 7000; i++) {
    bins[1 + i % side] += i % side;
    visits += !omp_is_initial_device();
  }
  CHECK(visits == 7000 && bins[0] == 0);
  for (int bin = 0; bin < side; bin++)
    CHECK(bins[1 + bin] == 1000 * bin);
  free(bins);
}
