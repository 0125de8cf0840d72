// Loops that nearly suit a looser schedule or several teams in a group, and go wrong with either.
// RUN: %offload-cc -Wno-pass-failed %s -o %t
// RUN: %run %t
#include "check.h"

#include <omp.h>

enum { Rows = 7000, Length = 24, Chunk = 7 };

static int table[Rows * (Length + 1)];
static int out[Rows + 1];

static void checkChunks(void) {
  int carry = 0;
#pragma omp target parallel for schedule(dynamic, Chunk) private(carry) map(out)
  for (int i = 0; i < Rows; i++) {
    carry = i % Chunk == 0 ? 0 : carry + 1;
    out[i] = carry;
  }
  for (int i = 0; i < Rows; i++)
    CHECK(out[i] == i % Chunk);

  const int *earlier = out;
  int *next = out + 1;
#pragma omp target parallel for schedule(dynamic, Chunk) map(out)
  for (int i = 0; i < Rows; i++)
    next[i] = i % Chunk == 0 ? 9 : earlier[i] + 1;
  for (int i = 0; i < Rows; i++)
    CHECK(next[i] == 9 + i % Chunk);
}

/// Too large to shuffle.
static void checkLargeReduction(void) {
#pragma omp target teams distribute map(out)
  for (int row = 0; row < Rows; row++) {
    long sums[Length / 2] = {omp_is_initial_device()};
#pragma omp parallel for reduction(+ : sums)
    for (int i = 0; i < Length; i++)
      sums[i / 2] += row;
    out[row] = (int)sums[row % (Length / 2)];
  }
  for (int row = 0; row < Rows; row++)
    CHECK(out[row] == 2 * row);
}

/// Much code follows the loop, and the write inside it must still happen once.
static void checkLongEnding(int length) {
  enum { Few = 100, Peaks = 40 };
  int sums[Few] = {0};
  unsigned char any[3] = {0};
  double peaks[Peaks] = {0};
#pragma omp target teams distribute map(sums) reduction(|| : any) reduction(max : peaks)
  for (int row = 0; row < Few; row++) {
    int sum = 7;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < length; i++)
      sum += row;
    sums[row] += sum;
    any[row % 3] = any[row % 3] || row;
    if (row > peaks[row % Peaks])
      peaks[row % Peaks] = row;
  }
  for (int row = 0; row < Few; row++)
    CHECK(sums[row] == 7 + length * row);
  CHECK(any[0] == 1 && peaks[0] == 2 * Peaks);
}

static void checkSimdLoops(int length) {
#pragma omp target teams distribute parallel for map(out, table)
  for (int row = 0; row < Rows; row++) {
    int used = 1;
    int unused = 1;
    int *const places[] = {&used, &unused, &used};
    *places[row % 3] = 5;
    int sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < length; i++)
      sum += table[row * length + i] + used;
    out[row] = sum;
  }
  for (int row = 0; row < Rows; row++)
    CHECK(out[row] == (row % 3 == 1 ? 1 : 5) * length);

  // A later statement may read what an earlier one wrote in the iteration before.
#pragma omp target teams distribute parallel for map(out, table)
  for (int row = 0; row < Rows; row++) {
    int sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < length; i++) {
      table[row * (length + 1) + i + 1] = 1;
      sum += table[row * (length + 1) + i];
    }
    out[row] = sum;
  }
  for (int row = 0; row < Rows; row++)
    CHECK(out[row] == length - 1);
}

static void checkSectionBesideSimd(int length) {
  int bins[Length + 1] = {0};
#pragma omp target teams distribute parallel for map(table) reduction(+ : bins[0 : length + 1])
  for (int row = 0; row < Rows; row++) {
    int sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < length; i++)
      sum += table[row * (length + 1) + i + 1] = 1;
    bins[sum]++;
  }
  CHECK(bins[length] == Rows);
}

int main(int argc, char **argv) {
  (void)argv;
  checkChunks();
  checkLargeReduction();
  checkLongEnding(Length * argc);
  checkSimdLoops(Length * argc);
  checkSectionBesideSimd(Length * argc);
}
