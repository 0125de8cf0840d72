// RUN: %check-pass gpu
// CHECK-DAG: store i32 {{.*}}, ptr addrspace(3)
// CHECK-DAG: store i32 {{.*}}, ptr addrspace(1)
#include "Inputs/team-array.h"

void run(int *a, int n) { exchange(a, n); }
