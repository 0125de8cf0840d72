// Arithmetic on long double gives the host's bits, for ordinary numbers and at the format's edges.
// RUN: %offload-cxx -std=c++20 %s -o %t
// RUN: %run %t
#include "check.h"

#include <cfloat>
#include <cmath>
#include <omp.h>
#include <random>
#include <vector>

struct Results {
  long double reals[9];
  long integers[2];
};

static Results compute(long double a, long double b, long n) {
  return {{a + b, a - b, a * b, a / b, static_cast<double>(a), static_cast<float>(-a),
           static_cast<long double>(n), static_cast<long double>(static_cast<unsigned long>(n)),
           std::fabs(b) * std::acos(-1.0L) + LDBL_EPSILON},
          {std::fabs(a) < 9e18L ? static_cast<long>(a) : 0,
           (a < b) + 2 * (a == b) + 4 * (a >= b) + 8 * (a != b)}};
}

int main() {
  std::vector<long double> values{0,        -0.0L,         1,        -1,      1 + LDBL_EPSILON,
                                  LDBL_MAX, LDBL_TRUE_MIN, LDBL_MIN, DBL_MAX, DBL_TRUE_MIN * 1.5L,
                                  INFINITY, -INFINITY,     NAN,      0x1p-64, 1 - LDBL_EPSILON / 2};
  std::mt19937_64 engine; // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (const int scale : {-16450, -8250, -1110, -200, -128, -64, -63, -10, 64, 8130, 16319})
    for (int i = 0; i < 8; i++)
      values.push_back(std::ldexp((i % 2 == 0 ? 1.0L : -1.0L) * (engine() >> i / 2), scale));
  const long count = static_cast<long>(values.size());
  const auto integer = [](long i) { return static_cast<long>(i * 0x9e3779b97f4a7c15); };

  std::vector<Results> results(count * count);
  const long double *in = values.data();
  Results *out = results.data();
#pragma omp target teams distribute parallel for map(to : in[0 : count]) map(out[0 : count * count])
  for (long i = 0; i < count * count; i++)
    if (!omp_is_initial_device())
      out[i] = compute(in[i / count], in[i % count], integer(i));

  for (long i = 0; i < count * count; i++) {
    const Results expected = compute(in[i / count], in[i % count], integer(i));
    for (const long double *got = out[i].reals; const long double real : expected.reals) {
      CHECK(std::isnan(real) ? std::isnan(*got)
                             : real == *got && std::signbit(real) == std::signbit(*got));
      ++got;
    }
    CHECK(expected.integers[0] == out[i].integers[0] && expected.integers[1] == out[i].integers[1]);
  }
}
