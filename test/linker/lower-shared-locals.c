// RUN: %check-pass program
// CHECK: alloca [256 x i8]
// CHECK-NOT: call {{.*}}@__kmpc_alloc_shared
#include "Inputs/team-array.h"

void run(int *a, int n) { exchange(a, n); }
