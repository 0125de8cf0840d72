// Every built-in reduction operator works across teams and includes the variable's first value.
// RUN: %offload-cc %s -o %t -lm
// RUN: %run %t
#include "check.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 100003 };

int main(void) {
  long sum = 11;
  double halves = 0.25, product = 3;
  float lowest = 1e9f;
  int highest = -1, all = 1, any = 0, on_host = 0;
  unsigned ands = ~0u, ors = 1u << 31, xors = 5;

#pragma omp target teams distribute parallel for reduction(+ : sum, halves, on_host)               \
    reduction(* : product) reduction(min : lowest) reduction(max : highest) reduction(&& : all)    \
    reduction(|| : any) reduction(& : ands) reduction(| : ors) reduction(^ : xors)
  for (int i = 0; i < N; i++) {
    sum += i;
    halves += 0.5;
    product *= i % 10000 == 1 ? 2 : 1;
    float distance = (i > 777 ? i - 777 : 777 - i) + 2.5f;
    lowest = distance < lowest ? distance : lowest;
    highest = i % 9973 > highest ? i % 9973 : highest;
    all = all && i != N - 1;
    any = any || i == 54321;
    ands &= ~(1u << i % 20);
    ors |= 1u << i % 12;
    xors ^= i * 2654435761u;
    on_host += omp_is_initial_device();
  }

  unsigned want_xors = 5;
  for (int i = 0; i < N; i++)
    want_xors ^= i * 2654435761u;
  CHECK(on_host == 0);
  CHECK(sum == 11 + (long)N * (N - 1) / 2);
  CHECK(halves == 0.25 + 0.5 * N && product == 3 * 2048);
  CHECK(lowest == 2.5f && highest == 9972 && !all && any);
  CHECK(ands == 0xfff00000u && ors == 0x80000fffu && xors == want_xors);
}
