// Atomic update, capture, compare, read and write, critical and a lock lose no updates.
// RUN: %offload-cc %s -o %t -lm
// RUN: %run %t
#include "check.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 3000 };

int main(void) {
  struct {
    double sum;
    long top;
    int next, flag, torn, seen[N];
  } a = {0};
#pragma omp target teams distribute parallel for map(a)
  for (int i = 0; i < N; i++) {
    int ticket, flag;
    long mine = i * 7L % N;
#pragma omp atomic update
    a.sum += omp_is_initial_device() ? 0 : 0.5;
#pragma omp atomic capture
    ticket = a.next++;
    a.seen[ticket]++;
#pragma omp atomic compare
    if (a.top < mine) {
      a.top = mine;
    }
#pragma omp atomic write
    a.flag = i % 2 ? 0x11111111 : 0x22222222;
#pragma omp atomic read
    flag = a.flag;
#pragma omp atomic
    a.torn |= flag != 0x11111111 && flag != 0x22222222;
  }
  CHECK(a.sum == 0.5 * N && a.top == N - 1 && a.next == N && !a.torn);
  for (int i = 0; i < N; i++)
    CHECK(a.seen[i] == 1);

  long by_critical = 0, by_lock = 0;
#pragma omp target map(by_critical, by_lock)
  {
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel for num_threads(40)
    for (int i = 0; i < N; i++) {
#pragma omp critical
      by_critical += i;
      omp_set_lock(&lock);
      by_lock += !omp_is_initial_device();
      omp_unset_lock(&lock);
    }
    omp_destroy_lock(&lock);
  }
  CHECK(by_critical == N * (N - 1) / 2 && by_lock == N);
}
