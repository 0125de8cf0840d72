// Runs one function on the host and on the device, for tests whose oracle is the host's own code.
#pragma once

#include "check.h"

#include <omp.h>

#include <vector>

/// `Function(index, results)` writes up to `Width` results, and `agree(host, device)` judges each.
template <class T, int Width, auto Function>
void checkAgainstHost(int count, auto agree) {
  std::vector<T> host(count * Width), device(count * Width);
  T *results = device.data();
  bool onHost = false;
#pragma omp target teams distribute parallel for map(results[0 : count * Width], onHost)
  for (int index = 0; index < count; index++) {
    if (index == 0)
      onHost = omp_is_initial_device();
    Function(index, results + index * Width);
  }
  CHECK(!onHost);
  int disagreements = 0;
  for (int at = 0; at < count * Width; at++) {
    if (at % Width == 0)
      Function(at / Width, &host[at]);
    if (!agree(host[at], device[at]) && disagreements++ < 20)
      fprintf(stderr, "input %d, result %d: host %.21Lg, device %.21Lg\n", at / Width, at % Width,
              static_cast<long double>(host[at]), static_cast<long double>(device[at]));
  }
  CHECK(disagreements == 0);
}
