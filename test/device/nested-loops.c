// Every way to write a loop over rows round a loop along each, at lengths that give a team one
// lane, a few, a sub-group and a whole group.
// RUN: %offload-cc -fopenmp-version=51 -Wno-pass-failed %s -o %t
// RUN: %run %t
#include "check.h"

#include <omp.h>
#include <stdlib.h>

#define MAPS map(to : in [0:rows * length]) map(tofrom : out [0:rows], total)
#define FORM(name) static long name(int rows, int length, const int *in, long *out)

FORM(parallelInDistribute) {
  long total = 0;
#pragma omp target teams distribute reduction(+ : total) MAPS
  for (int row = 0; row < rows; row++) {
    long sum = omp_is_initial_device();
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < length; i++)
      sum += in[row * length + i];
    out[row] = sum;
    total += sum;
  }
  return total;
}

FORM(threeRegionsAndATeamArray) {
  long total = 0;
#pragma omp target teams distribute MAPS
  for (int row = 0; row < rows; row++) {
    int most = -1;
    int offsets[5];
    long before = 0;
#pragma omp parallel for reduction(max : most) num_threads(100)
    for (int i = 0; i < length; i++)
      most = in[row * length + i] > most ? in[row * length + i] : most;
#pragma omp parallel for
    for (int i = 0; i < 5; i++)
      offsets[i] = most;
    out[row] = (long)offsets[row % 5] * length;
#pragma omp parallel for reduction(+ : out[row]) schedule(dynamic)
    for (int i = 0; i < length; i++)
      out[row] += in[row * length + i] - offsets[i % 5];
#pragma omp atomic capture
    {
      before = total;
      total += out[row];
    }
    if (before < 0)
      out[row] = -1;
  }
  return total;
}

FORM(simdInCombined) {
  long total = 0;
#pragma omp target teams distribute parallel for reduction(+ : total) MAPS
  for (int row = 0; row < rows; row++) {
    double sum = 7;
    float least = 1e9F;
#pragma omp simd reduction(+ : sum) reduction(min : least)
    for (int i = 0; i < length; i++) {
      sum += in[row * length + i];
      least = (float)in[row * length + i] < least ? (float)in[row * length + i] : least;
    }
    out[row] += (long)sum - 7 + (length > 0 && least > (float)in[row * length + length - 1]);
    total += out[row];
  }
  return total;
}

FORM(simdInDistribute) {
  long total = 0;
#pragma omp target teams distribute MAPS
  for (int row = 0; row < rows; row++) {
    long sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = length - 1; i >= 0; i--)
      sum += in[row * length + i];
    out[row] += sum;
#pragma omp atomic
    total += sum;
  }
  return total;
}

FORM(loopInLoop) {
  long total = 0;
#pragma omp target teams loop reduction(+ : total) MAPS
  for (int row = 0; row < rows; row++) {
    long sum = 0;
#pragma omp loop reduction(+ : sum)
    for (int i = 0; i < length; i++)
      sum += in[row * length + i];
    total += out[row] = sum;
  }
  return total;
}

FORM(distributeAlone) {
  long total = 0;
  int last = -1;
#pragma omp target teams distribute reduction(+ : total) lastprivate(last) MAPS
  for (int row = 0; row < rows; row++) {
    for (int i = 0; i < length; i++)
      out[row] += in[row * length + i];
    total += out[row];
    last = row;
  }
  return last == rows - 1 ? total : -1;
}

FORM(withoutTeams) {
  long total = 0;
  int last = -1;
#pragma omp target parallel for reduction(+ : total) lastprivate(last) schedule(guided) MAPS
  for (int row = 0; row < rows; row++) {
    for (int i = 0; i < length; i++)
      out[row] += in[row * length + i];
    total += out[row];
    last = row;
  }
  return last == rows - 1 ? total : -1;
}

static void checkForms(int rows, int length) {
  int *in = calloc(rows * length + 1, sizeof *in);
  for (int i = 0; i < rows * length; i++)
    in[i] = (int)((unsigned)i * 2654435761U >> 20);
  long (*const forms[])(int, int, const int *, long *) = {
      parallelInDistribute, threeRegionsAndATeamArray, simdInCombined, simdInDistribute,
      loopInLoop,           distributeAlone,           withoutTeams};
  for (size_t form = 0; form < sizeof forms / sizeof *forms; form++) {
    long *out = calloc(rows, sizeof *out);
    long total = forms[form](rows, length, in, out);
    for (int row = 0; row < rows; row++) {
      total -= out[row];
      for (int i = 0; i < length; i++)
        out[row] -= in[row * length + i];
      if (out[row] != 0 || (row == rows - 1 && total != 0))
        fprintf(stderr, "form %zu, %d rows of %d, row %d\n", form, rows, length, row);
      CHECK(out[row] == 0);
    }
    CHECK(total == 0);
    free(out);
  }
  free(in);
}

/// One team, or one thread, runs its iterations in order.
static void checkPromisesOfOrder(int one) {
  enum { N = 700 };
  int chain[N + 1] = {0};
#pragma omp target teams distribute num_teams(one) map(chain)
  for (int i = 0; i < N; i++)
    chain[i + 1] = chain[i] + 1;
  CHECK(chain[N] == N);
#pragma omp target parallel for num_threads(one) map(chain)
  for (int i = 0; i < N; i++)
    chain[i + 1] = chain[i] + 2;
  CHECK(chain[N] == 2 * N);
#pragma omp target teams distribute thread_limit(one) map(chain)
  for (int half = 0; half < 2; half++) {
    int *part = chain + half * (N / 2);
#pragma omp parallel for
    for (int i = 1; i < N / 2; i++)
      part[i] = part[i - 1] + 3;
  }
  CHECK(chain[N / 2 - 1] == 3 * (N / 2 - 1));
#pragma omp target parallel for schedule(dynamic, 7) map(chain)
  for (int i = 0; i < N; i++)
    chain[i] = i % 7 == 0 ? 0 : chain[i - 1] + 1;
  for (int i = 0; i < N; i++)
    CHECK(chain[i] == i % 7);
}

int main(int argc, char **argv) {
  (void)argv;
  const int shapes[][2] = {{1, 0},     {1, 1},     {3, 5000},  {70, 300},
                           {1000, 33}, {20011, 3}, {40000, 17}};
  for (size_t shape = 0; shape < sizeof shapes / sizeof *shapes; shape++)
    checkForms(shapes[shape][0], shapes[shape][1]);
  checkPromisesOfOrder(argc);
}
