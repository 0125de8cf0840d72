// User-defined, array-section and std::complex reductions combine across teams.
// RUN: %offload-cxx %s -o %t
// RUN: %run %t
#include "check.h"

#include <complex>
#include <cstdio>
#include <cstdlib>
#include <omp.h>

using Complex = std::complex<double>;
struct Best {
  float value;
  int index;
};
#pragma omp declare reduction(best:Best : omp_out =                                                \
                                  omp_in.value > omp_out.value ? omp_in : omp_out)                 \
    initializer(omp_priv = Best{-1, -1})
#pragma omp declare reduction(+ : Complex : omp_out += omp_in) initializer(omp_priv = Complex())

int main() {
  constexpr int n = 10007;
  Best best{-1, -1};
  int bins[10] = {5, 5, 5, 5, 5, 5, 5, 5, 5, 5}, on_host = 0;
  Complex total(1, -1);

#pragma omp target teams distribute parallel for reduction(best : best) reduction(+ : bins[2 : 6]) \
    reduction(+ : total, on_host)
  for (int i = 0; i < n; i++) {
    float value = i * 31 % n; // A permutation, so the maximum is unique.
    if (value > best.value)
      best = {value, i};
    bins[2 + i % 6]++;
    total += Complex(i, 1) * Complex(2, -3);
    on_host += omp_is_initial_device();
  }

  CHECK(on_host == 0);
  CHECK(best.value == n - 1 && best.index * 31 % n == n - 1);
  for (int b = 0; b < 10; b++)
    CHECK(bins[b] == 5 + (b >= 2 && b < 8 ? n / 6 + (b - 2 < n % 6) : 0));
  double sum = n * (n - 1.0) / 2;
  CHECK(total == Complex(1 + 2 * sum + 3 * n, -1 - 3 * sum + 2 * n));
}
