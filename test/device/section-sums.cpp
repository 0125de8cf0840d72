// Reductions that only add to a section's elements, whether or not it fits team memory, and ones
// that do more and so keep their copies.
// RUN: %offload-cxx %s -o %t
// RUN: %run %t
#include "check.h"

#include <omp.h>
#include <vector>

namespace {

constexpr int iterations = 50000;

template <class T>
void checkSums(int count) {
  constexpr int first = 3;
  std::vector<T> expected(first + count + 1, 5);
  std::vector<T> found = expected;
  T *bins = found.data();
  long onHost = 0;
#pragma omp target teams distribute parallel for reduction(+ : bins[first : count], onHost)
  for (int i = 0; i < iterations; i++) {
    onHost += omp_is_initial_device();
    if (i % 2 == 0)
      bins[first + i % count] += i % 7;
    else
      bins[first + i / 3 % count]--;
  }
#pragma omp target parallel for reduction(+ : bins[first : count])
  for (int i = 0; i < iterations; i++)
    bins[first] = bins[first] - 2;
  for (int i = 0; i < iterations; i++) {
    expected[first + (i % 2 == 0 ? i : i / 3) % count] += i % 2 == 0 ? i % 7 : -1;
    expected[first] -= 2;
  }
  CHECK(onHost == 0 && found == expected);
}

void checkOtherForms(int count) {
  unsigned fixed[40] = {};
  std::vector<int> data(count);
  int *bins = data.data();
#pragma omp target teams distribute reduction(+ : fixed)
  for (int i = 0; i < 400; i++)
    ++fixed[i % 40];
  // The first loop reads an element, and the second rounds after each addition.
#pragma omp target teams distribute parallel for reduction(+ : bins[0 : count])
  for (int i = 0; i < 300; i++)
    bins[i % count] += bins[i % count] < 1000 ? 1 : 2;
#pragma omp target teams distribute parallel for reduction(+ : bins[0 : count])
  for (int i = 0; i < 300; i++)
    bins[i % count] += 1.5; // NOLINT(bugprone-narrowing-conversions)
  CHECK(fixed[0] == 10 && fixed[39] == 10 && data == std::vector<int>(count, 600 / count));
}

int firstBin = 1;
long binCount = 3;

template <class T>
void checkGlobalBounds() {
  firstBin = 2;
  binCount = 5;
  std::vector<T> sums(8);
  std::vector<T> tops(8);
  T *sum = sums.data();
  T *top = tops.data();
#pragma omp target teams distribute parallel for reduction(+ : sum[0 : binCount])
  for (int i = 0; i < 100; i++)
    ++sum[i % binCount];
#pragma omp target teams distribute parallel for reduction(max : top[firstBin : binCount - 1])
  for (int i = 0; i < 100; i++)
    top[2 + (i % 4)] = top[2 + (i % 4)] > i ? top[2 + (i % 4)] : i;
  CHECK(sums == (std::vector<T>{20, 20, 20, 20, 20, 0, 0, 0}));
  CHECK(tops == (std::vector<T>{0, 0, 96, 97, 98, 99, 0, 0}));
}

} // namespace

int main(int argc, char ** /*argv*/) {
  for (const int count : {argc, 100, 5000, 200000}) {
    checkSums<int>(count);
    checkSums<double>(count);
  }
  checkSums<float>(10 * argc);
  checkSums<unsigned long>(10 * argc);
  checkGlobalBounds<int>();
  checkGlobalBounds<long>();
  checkOtherForms(3 * argc);
}
