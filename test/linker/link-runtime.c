// RUN: %check-pass program
// CHECK-NOT: @omp_get_team_num
// CHECK: define internal {{.*}}@omp_get_num_teams()
#include <omp.h>

void run(int *a) {
#pragma omp target
  a[0] = omp_get_num_teams();
}
