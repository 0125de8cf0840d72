// Device globals: a constructor, a pointer initialiser, a 64 MB array and a link variable.
// RUN: %offload-cxx %s -o %t
// RUN: %run %t
#include "check.h"

#include <cstdio>
#include <cstdlib>
#include <omp.h>

enum { words = 16 << 20 };

#pragma omp begin declare target
struct Squares {
  int of[8];
  Squares() {
    for (int i = 0; i < 8; i++)
      of[i] = i * i;
  }
};
Squares squares;
int primes[4] = {2, 3, 5, 7};
int *third_prime = &primes[2];
int big[words];
#pragma omp end declare target

int linked[3];
#pragma omp declare target link(linked)

int main() {
  primes[2] = 50; // The device keeps its own 5.
  linked[0] = 10, linked[1] = 20;
#pragma omp target map(tofrom : linked)
  linked[2] = linked[0] + linked[1] + *third_prime + squares.of[7] + omp_is_initial_device();
  CHECK(linked[2] == 84);

#pragma omp target update to(primes)
#pragma omp target teams distribute parallel for
  for (int i = 4095; i < words; i += 4096)
    big[i] += i + *third_prime + omp_is_initial_device();
  CHECK(big[words - 1] == 0);
#pragma omp target update from(big)
  for (int i = 0; i < words; i++)
    CHECK(big[i] == (i % 4096 == 4095 ? i + 50 : 0));
}
