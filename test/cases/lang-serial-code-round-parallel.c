// Serial code between parallel regions runs once per team and shares its locals, at -O0 too.
// RUN: %offload-cc %s -o %t
// RUN: %run %t
// RUN: %offload-cc -O0 -g %s -o %t.debug
// RUN: %run %t.debug
#include "check.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 6, COLS = 333, ROUNDS = 4 };

int main(void) {
  static long cell[ROWS][COLS];
  int serial_runs[ROWS] = {0};

#pragma omp target teams distribute num_teams(3) thread_limit(32) map(cell, serial_runs)
  for (int r = 0; r < ROWS; r++) {
    long bias = r + omp_is_initial_device();
    for (int round = 0; round < ROUNDS; round++) {
      long sum = 0;
#pragma omp parallel for reduction(+ : sum)
      for (int c = 0; c < COLS; c++) {
        cell[r][c] += bias * c + round;
        sum += cell[r][c];
      }
      bias = sum % 101;
      serial_runs[r]++;
    }
  }

  for (int r = 0; r < ROWS; r++) {
    long want[COLS] = {0}, bias = r;
    for (int round = 0; round < ROUNDS; round++) {
      long sum = 0;
      for (int c = 0; c < COLS; c++)
        sum += want[c] += bias * c + round;
      bias = sum % 101;
    }
    CHECK(serial_runs[r] == ROUNDS);
    for (int c = 0; c < COLS; c++)
      CHECK(cell[r][c] == want[c]);
  }
}
