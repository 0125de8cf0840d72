// The plan of each region, with why nothing faster applied.
// RUN: %offload-cc %s -shared -fPIC -o %t -Xoffload-linker-spirv64 --report \
// RUN:   -Xoffload-linker-spirv64 --jobs=1 2>&1 | FileCheck %s
// CHECK:      the target region in run at line [[@LINE+11]], on a CPU:
// CHECK:      parallel region 1: a plain loop{{$}}
// CHECK-NEXT: parallel region 2: {{.*}}in vectors, because it calls omp_get_thread_num
// CHECK-NEXT: parallel region 3: {{.*}}take turns{{.*}}a thread may wait for a lock
// CHECK:      on a GPU:
// CHECK-NEXT: teams: one thread runs {{.*}}, because that code writes memory that the threads share
// CHECK:      parallel region 2: each thread is a GPU thread, because it calls omp_get_thread_num
// CHECK-NEXT: parallel region 3: its threads run in rounds
#include <omp.h>

void run(int *a, int n) {
#pragma omp target
  {
    a[0] = 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      a[i] += 1;
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      a[i] += omp_get_thread_num();
#pragma omp parallel
#pragma omp critical
    a[0] *= 3;
  }
}
