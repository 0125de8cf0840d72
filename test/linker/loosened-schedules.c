// The clang plugin gives a loop the default schedule only if the program cannot tell.
// RUN: %offload-cc --offload-device-only -S -emit-llvm %s -o - | \
// RUN:   FileCheck %s --implicit-check-not='call {{.*}}dispatch_init'
#include <omp.h>

#define LOOP for (int i = 0; i < n; i++)

// CHECK-LABEL: define {{.*}}_loosened_
void loosened(int *a, int n) {
#pragma omp target parallel for schedule(dynamic)
  LOOP a[a[n + i]] = 1;
#pragma omp target teams distribute parallel for schedule(guided, 8)
  LOOP a[i] += 1;
}

// CHECK-LABEL: define {{.*}}_chunksInOrder_
// CHECK: call {{.*}}dispatch_init
void chunksInOrder(int *a, int n) {
#pragma omp target parallel for schedule(dynamic, 8)
  LOOP a[i] = i % 8 == 0 ? 0 : a[i - 1] + 1;
}

// CHECK-LABEL: define {{.*}}_mayOverlap_
// CHECK: call {{.*}}dispatch_init
void mayOverlap(int *a, const int *b, int n) {
#pragma omp target parallel for schedule(dynamic, 8)
  LOOP a[i] = b[i] + 1;
}

// CHECK-LABEL: define {{.*}}_asks_
// CHECK: call {{.*}}dispatch_init
void asks(int *a, int n) {
#pragma omp target parallel for schedule(dynamic)
  LOOP a[i] = omp_get_thread_num();
}

// CHECK-LABEL: define {{.*}}_waits_
// CHECK: call {{.*}}dispatch_init
void waits(volatile int *a, int n) {
#pragma omp target parallel for schedule(dynamic)
  LOOP {
    while (a[i] == 0) {
    }
    a[i + 1] = 1;
  }
}
