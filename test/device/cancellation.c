// Cancelling a loop, a taskgroup and a region, with OMP_CANCELLATION on and off.
// RUN: %offload-cc %s -o %t
// RUN: env OMP_CANCELLATION=true %run %t
// RUN: env OMP_CANCELLATION=false %run %t
#include "Inputs/expect.h"

int main(void) {
  const int is_on = omp_get_cancellation();
#pragma omp target thread_limit(4)
  {
    int iterations = 0, tasks = 0, finished = 0;
    EXPECT(omp_get_cancellation() == is_on);
#pragma omp parallel
    {
#pragma omp for schedule(dynamic)
      for (int i = 0; i < 1000; i++) {
#pragma omp atomic
        iterations++;
#pragma omp cancel for
      }
#pragma omp single
#pragma omp taskgroup
      for (int i = 0; i < 10; i++) {
#pragma omp task shared(tasks) if (0)
        {
#pragma omp cancel taskgroup
          tasks++;
        }
      }
#pragma omp cancel parallel if (omp_get_thread_num() == 3)
#pragma omp barrier
#pragma omp atomic
      finished++;
    }
    EXPECT(is_on ? iterations <= 4 : iterations == 1000);
    EXPECT(tasks == (is_on ? 0 : 10) && finished == (is_on ? 0 : 4));
  }
  VERIFY();
}
