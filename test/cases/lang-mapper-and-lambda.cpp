// A mapper deep-copies an array of structs, and lambdas capture by value and by reference.
// RUN: %offload-cxx %s -o %t
// RUN: %run %t
#include "check.h"

#include <cstdio>
#include <cstdlib>
#include <omp.h>

struct Series {
  int length;
  double *data;
};
#pragma omp declare mapper(Series s) map(s, s.data[ : s.length])

template <class Body>
void for_each(int n, Body body) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    body(i);
}

int main() {
  constexpr int count = 5;
  double storage[count][64] = {};
  Series series[count];
  for (int s = 0; s < count; s++)
    series[s] = {10 * s + 3, storage[s]};

#pragma omp target teams distribute parallel for map(tofrom : series[ : count])
  for (int s = 0; s < count; s++)
    for (int i = 0; i < series[s].length; i++)
      series[s].data[i] += s + i + omp_is_initial_device();
  for (int s = 0; s < count; s++) {
    CHECK(series[s].data == storage[s]);
    for (int i = 0; i < 64; i++)
      CHECK(storage[s][i] == (i < 10 * s + 3 ? s + i : 0));
  }

  int out[100] = {}, slope = 3;
#pragma omp target data map(tofrom : out)
  for_each(100, [&out, slope](int i) { out[i] = slope * i + omp_is_initial_device(); });
  for (int i = 0; i < 100; i++)
    CHECK(out[i] == 3 * i);
}
