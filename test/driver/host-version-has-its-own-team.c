// A target region that runs on the host does not share work with the team of its caller.
// RUN: %offload-cc %s -o %t
// RUN: %t
#include <omp.h>

int main(void) {
  int wrong = 0;
#pragma omp parallel num_threads(3) reduction(+ : wrong)
  {
    int visits = 0;
#pragma omp target if (0) map(visits)
    {
      visits = 100 * omp_get_num_threads() + omp_get_thread_num();
#pragma omp for
      for (int i = 0; i < 9; i++)
        visits++;
    }
    wrong += visits != 109 || omp_get_num_threads() != 3;
  }
#pragma omp target if (0) map(wrong)
  wrong += omp_get_level();
  return wrong;
}
