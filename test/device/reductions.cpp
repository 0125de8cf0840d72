// Reductions of mixed and large records, over odd numbers of teams and threads, again and again.
// RUN: %offload-cxx -std=c++20 %s -o %t
// RUN: %run %t
#include "check.h"

#include <cmath>
#include <complex>
#include <omp.h>

struct Histogram {
  long bins[70] = {};
  void add(const Histogram &other) {
    for (int bin = 0; bin < 70; bin++)
      bins[bin] += other.bins[bin];
  }
};
#pragma omp declare reduction(merge:Histogram : omp_out.add(omp_in))

int main() {
  constexpr int count = 70000;
  const int sizes[][2] = {{1, 1}, {3, 33}, {17, 100}, {5000, 7}};
  for (const auto &size : sizes) {
    char parity = 0;
    short most = 0;
    double sum = 1;
    bool onDevice = true;
    int section[5] = {1, 1, 1, 1, 1};
    std::complex<float> turns;
#pragma omp target teams distribute parallel for num_teams(size[0]) num_threads(size[1])           \
    reduction(^ : parity) reduction(max : most) reduction(+ : sum, turns, section[1 : 3])          \
    reduction(&& : onDevice)
    for (int i = 0; i < count; i++) {
      parity ^= i == 777 ? 5 : 1;
      most = std::max<short>(most, i % 999);
      sum += i;
      onDevice = onDevice && omp_get_num_teams() <= size[0] && !omp_is_initial_device();
      section[1 + i % 2] += 1;
      turns += std::complex<float>(1, -2);
    }
    CHECK(onDevice && parity == 4 && most == 998 && sum == 1 + count * (count - 1.0) / 2);
    CHECK(section[0] == 1 && section[2] == 1 + count / 2 && section[3] == 1);
    CHECK(turns == std::complex<float>(count, -2 * count));
  }

  double least = 5;
  float largest = 0;
#pragma omp target teams distribute parallel for reduction(min : least) reduction(max : largest)
  for (int i = 0; i < count; i++) {
    least = std::fmin(least, i == 9 || omp_is_initial_device() ? NAN : (i - 300.0) * (i - 300) + 2);
    largest = std::fmax(largest, float(i % 1234));
  }
  CHECK(least == 2 && largest == 1233);

  Histogram histogram;
#pragma omp target teams distribute parallel for reduction(merge : histogram)
  for (int i = 0; i < count; i++)
    histogram.bins[i % 70] += omp_is_initial_device() ? 0 : i % 70;
  for (int bin = 0; bin < 70; bin++)
    CHECK(histogram.bins[bin] == 1000 * bin);
}
