// Offloading works before main, in an atexit handler and in a static destructor.
// RUN: %offload-cxx %s -o %t
// RUN: %run %t > %t.out
// RUN: grep -qx checked %t.out
#include "check.h"

#include <cstdio>
#include <cstdlib>
#include <omp.h>

constexpr int n = 256;
static int values[n];

static void add(int amount) {
#pragma omp target map(values)
  for (int i = 0; i < n; i++)
    values[i] += omp_is_initial_device() ? 0 : amount * i;
}

static struct Residency {
  Residency() {
#pragma omp target enter data map(to : values)
    add(1);
  }
  ~Residency() {
    add(1000);
#pragma omp target exit data map(from : values)
    for (int i = 0; i < n; i++)
      CHECK(values[i] == 1111 * i);
    std::puts("checked");
  }
} residency;

int main() {
  add(10);
  std::atexit([] { add(100); });
}
