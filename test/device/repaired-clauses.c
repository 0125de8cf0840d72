// Data-sharing that stock clang gets wrong: shared scalars, linear steps, globals in tasks, and
// reductions of sections across teams.
// RUN: %offload-cc %s -o %t
// RUN: %run %t
#include "Inputs/expect.h"

int mapped, unmapped = 3, table[4];

static void sharedScalars(void) {
  int token = 0, slots[64] = {0}, *cursor = slots, temporary = 0;
#pragma omp target parallel num_threads(4) map(slots)
  {
#pragma omp single
    token = 42, cursor = &slots[1];
    EXPECT(token == 42 && cursor == &slots[1]);
  }
  VERIFY();
  // Each iteration takes a slot of its own, but no change reaches the host's variable.
#pragma omp target teams distribute parallel for num_teams(4) thread_limit(4)
  for (int i = 0; i < 64; i++) {
    int mine;
#pragma omp atomic capture
    mine = token++;
    slots[mine] = !omp_is_initial_device();
  }
  for (int i = 0; i < 64; i++)
    CHECK(slots[i] == 1);
#pragma omp target teams distribute parallel for num_teams(1) thread_limit(4)
  for (int i = 0; i < 64; i++) {
#pragma omp critical
    slots[token++] = 2;
  }
  CHECK(slots[63] == 2);
#pragma omp target parallel for ordered num_threads(4) firstprivate(temporary)
  for (int i = 0; i < 16; i++) {
#pragma omp ordered
    EXPECT(token++ == i && temporary++ < 16);
  }
  VERIFY();
  CHECK(token == 0);
}

static void linearSteps(int step) {
#pragma omp target
  {
    long down = 5, far = 0;
    char text[32], *end = &text[31];
#pragma omp parallel for linear(down, end : step) linear(far : 2000000000) num_threads(3)
    for (unsigned i = 0; i < 8; i++) {
      EXPECT(down == 5 - 2L * i && end == &text[31 - 2 * i] && far == 2000000000L * i);
      down += step, end += step, far += 2000000000;
    }
    EXPECT(down == -11);
  }
  VERIFY();
}

static void globalsInTasks(void) {
  static int local = 1;
#pragma omp target map(mapped)
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp task
  {
    mapped = unmapped + local;
#pragma omp task if (unmapped > 2)
#pragma omp parallel for
    for (int i = 0; i < unmapped; i++)
      table[i] = mapped;
#pragma omp taskwait
    EXPECT(unmapped++ == 3);
  }
  VERIFY();
  CHECK(mapped == 4 && unmapped == 3 && table[2] == 4 && table[3] == 0);
}

static void sectionsAcrossTeams(int n) {
  int bins[5] = {7, 1}, *tail = &bins[1];
#pragma omp target teams distribute reduction(+ : bins[1 : n]) num_teams(3)
  for (int i = 0; i < 40; i++)
    bins[1 + i % n] += !omp_is_initial_device();
#pragma omp target teams reduction(+ : tail[0 : n]) num_teams(3) thread_limit(4)
#pragma omp distribute
  for (int i = 0; i < 5; i++) {
#pragma omp parallel for
    for (int j = 0; j < n; j++)
      tail[j]++;
  }
  CHECK(bins[0] == 7 && bins[1] == 16 && bins[4] == 15);
}

int main(void) {
  sharedScalars();
  linearSteps(-2);
  globalsInTasks();
  sectionsAcrossTeams(4);
}
