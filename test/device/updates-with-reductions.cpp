// Loops that write arrays and reduce as well, whose threads wait for each other now and then, and
// whose extrema are taken in vectors.
// RUN: %offload-cxx -std=c++20 %s -o %t
// RUN: %run %t
#include "check.h"

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace {

void updateInPlace(int n, int teams, int threads) {
  std::vector<long> values(n, 1);
  long *a = values.data();
  long sum = 0;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(64)                 \
    num_threads(threads) reduction(+ : sum) map(a[0 : n])
  for (int i = 0; i < n; i++) {
    a[i] += omp_is_initial_device() ? 0 : i;
    sum += a[i];
  }
  CHECK(sum == n * (n + 1L) / 2 && values.back() == n);
}

/// Most threads have no iteration, and the update is in a branch.
void updateOnce() {
  double once = 0;
  double sum = 0;
#pragma omp target teams distribute parallel for map(once) reduction(+ : sum)
  for (int i = 1; i <= 100; i++) {
    if (i == 7)
      once += 5;
    sum += i;
  }
  CHECK(once == 5 && sum == 5050);
}

double mostOf(const std::vector<double> &values, auto combine) {
  const int n = static_cast<int>(values.size());
  const double *from = values.data();
  std::vector<double> copy(n);
  double *to = copy.data();
  double most = -1e9;
#pragma omp target teams distribute parallel for reduction(max : most) map(to : from[0 : n])       \
    map(from : to[0 : n])
  for (int i = 0; i < n; i++) {
    to[i] = from[i];
    most = combine(most, from[i]);
  }
  return most;
}

/// No reduction, so a NaN must make it forget all that came before.
float mostInOrder(const std::vector<float> &values) {
  const int n = static_cast<int>(values.size());
  const float *from = values.data();
  float most = 0;
#pragma omp target map(most) map(to : from[0 : n])
  for (int i = 0; i < n; i++)
    most = most > from[i] ? most : from[i];
  return most;
}

} // namespace

int main() {
  updateOnce();
  // Some threads have an iteration more than others, just before and after the end of a round.
  for (const int n : {1, 511, 512, 513, 577, 1023, 1025, 5000})
    for (const int threads : {1, 33, 64})
      updateInPlace(n, 2, threads);

  for (const int place : {0, 37, 1000}) {
    std::vector<double> values(1001, -5);
    values[place] = -2;
    CHECK(mostOf(values, [](double a, double b) { return a > b ? a : b; }) == -2);
    std::ranges::replace(values, -5, NAN);
    CHECK(mostOf(values, [](double a, double b) { return std::fmax(a, b); }) == -2);
    CHECK(mostOf(values, [](double a, double b) { return std::max(a, b); }) == -2);
  }

  std::vector<float> values(1000, 1);
  values[3] = 9;
  values[500] = NAN;
  CHECK(mostInOrder(values) == 1);
}
