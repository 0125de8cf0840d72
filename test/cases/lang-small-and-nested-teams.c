// Barriers work in a region with fewer threads than the team, and in a region nested inside it.
// RUN: %offload-cc %s -o %t -lm
// RUN: %run %t
#include "check.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { TEAMS = 2, FEW = 5, TURNS = 3 };

int main(void) {
  int ring[TEAMS][FEW] = {0}, inner[TEAMS][FEW] = {0};

#pragma omp target teams num_teams(TEAMS) thread_limit(64) map(ring, inner)
#pragma omp parallel num_threads(FEW)
  {
    int team = omp_get_team_num(), t = omp_get_thread_num();
    ring[team][t] = 100 * team + t + 7 * omp_is_initial_device();
    for (int turn = 0; turn < TURNS; turn++) {
#pragma omp barrier
      int next = ring[team][(t + 1) % omp_get_num_threads()];
#pragma omp barrier
      ring[team][t] = next;
    }
    if (t % 2 == 0) { // The odd threads never meet the inner barriers.
      int sum = 0;
#pragma omp parallel num_threads(2)
      {
#pragma omp for reduction(+ : sum)
        for (int i = 1; i <= 10; i++)
          sum += i;
#pragma omp barrier
#pragma omp masked
        sum += 1000 * omp_get_level() + 100 * omp_get_ancestor_thread_num(1);
      }
      inner[team][omp_get_thread_num()] = sum;
    }
  }

  for (int team = 0; team < TEAMS; team++)
    for (int t = 0; t < FEW; t++) {
      CHECK(ring[team][t] == 100 * team + (t + TURNS) % FEW);
      CHECK(inner[team][t] == (t % 2 ? 0 : 2055 + 100 * t));
    }
}
