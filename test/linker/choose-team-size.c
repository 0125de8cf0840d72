// The pass changes the manifest, not the IR.
// RUN: %offload-cc %s -shared -fPIC -o %t
// RUN: grep -aoE '"(maxThreads|preferredThreads)":[0-9]+' %t | FileCheck %s
// CHECK: "maxThreads":48
// CHECK-NEXT: "preferredThreads":48
#include <omp.h>

void run(int *a) {
#pragma omp target
  {
#pragma omp parallel num_threads(5)
    a[omp_get_thread_num()] = 1;
#pragma omp parallel num_threads(48)
    a[omp_get_thread_num()] += 1;
  }
}
