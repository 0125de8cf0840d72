// The host's C++ library compiles for the device. Its headers tell -O0 from the other levels only.
// RUN: %offload-cxx -Werror -std=c++20 -O0 --offload-device-only -S %s -o - | FileCheck %s
// RUN: %offload-cxx -Werror -std=c++20 -O3 --offload-device-only -S %s -o - | FileCheck %s
#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <complex>
#include <cstdio>
#include <iostream>
#include <numeric>
#include <optional>
#include <random>
#include <span>
#include <tuple>
#include <vector>

// CHECK: define {{.*}}spir_kernel
// CHECK: define {{.*}} @_ZSt4sort
double use(std::array<double, 4> values) {
  double result = 0;
#pragma omp target map(from : result)
  {
    std::sort(values.begin(), values.end());
    const std::span<double> all(values);
    const std::optional sum = std::accumulate(all.begin(), all.end(), 0.0);
    const auto [x, y] = std::tuple(*sum, std::hypot(all[0], all[1]));
    assert(!std::isnan(x));
    result = std::abs(std::exp(std::complex(x, y)));
  }
  return result;
}
