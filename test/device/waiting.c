// No deadlock when a thread spins on a later one, whether threads run in lock step or in turn.
// RUN: %offload-cc %s -o %t
// RUN: %run %t
#include "Inputs/expect.h"

static void await(const int *turn, int wanted) {
  for (int seen = -1; seen != wanted;) {
#pragma omp atomic read acquire
    seen = *turn;
  }
}

int main(void) {
  enum { Threads = 40 };
#pragma omp target teams num_teams(2) thread_limit(Threads)
  {
    int turn = Threads - 1, order[Threads], guarded = 0;
    volatile int flag = 0;
    omp_lock_t lock;
    omp_nest_lock_t nested;
    omp_init_lock(&lock);
    omp_init_nest_lock(&nested);
#pragma omp parallel
    {
      const int self = omp_get_thread_num();
      await(&turn, self);
      order[self] = self == Threads - 1 ? 0 : order[self + 1] + 1;
#pragma omp atomic write release
      turn = self - 1;

      if (self == Threads - 1)
        flag = 1;
      while (!flag) {
      }
      while (!omp_test_lock(&lock)) {
      }
      guarded++;
      omp_unset_lock(&lock);
#pragma omp barrier
      omp_set_nest_lock(&nested);
      EXPECT(omp_test_nest_lock(&nested) == 2);
      guarded++;
      omp_unset_nest_lock(&nested);
      omp_unset_nest_lock(&nested);
    }
    EXPECT(order[0] == Threads - 1 && guarded == 2 * Threads);
  }
  VERIFY();
}
