// `device(-1)` is the host on every directive, though clang also passes -1 for no clause.
// RUN: %offload-cc %s -o %t && %run %t
#include "check.h"

#include <omp.h>

static int runsOnHost(signed char number) {
  int onHost = -1, data = 0;
#pragma omp target enter data device(number) map(to : data)
#pragma omp target data device(number) map(to : number)
  CHECK(omp_target_is_present(&data, 0) + omp_target_is_present(&number, 0) == 2 * (number == 0));
#pragma omp target exit data device(number) map(release : data)
#pragma omp target teams num_teams(1) device(number) map(from : onHost) nowait
  onHost = omp_is_initial_device();
#pragma omp taskwait
  return onHost;
}

int main(void) { CHECK(runsOnHost(-1) == 1 && runsOnHost(0) == 0); }
