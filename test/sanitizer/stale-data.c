// Each place gets one warning, and the program goes on.
// RUN: %offload-cc -g -fsanitize=address %s -o %t
// RUN: %run %t 2>&1 | FileCheck %s --implicit-check-not=warning --implicit-check-not=error
#include "check.h"

enum { N = 1000 };

#pragma omp begin declare target
int scale = 1;
#pragma omp end declare target

static int sumOf(const int *a) {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += a[i];
  return sum;
}

int main(void) {
  static int a[N], b[N];
  // CHECK: warning: a kernel reads 'scale', whose host copy changed after the last transfer, at {{.*}}stale-data.c:[[@LINE+4]]:
  scale = 3;
  int seen = 0;
#pragma omp target map(from : seen)
  seen = scale;
  CHECK(seen == 1);

#pragma omp target data map(to : a)
  {
    // What is sent, or what a kernel writes before it reads, is not stale.
    a[3] = 2;
#pragma omp target update to(a[3 : 1])
    CHECK(sumOf(a) == 2);
    a[3] = 5;
#pragma omp target
    for (int i = 0; i < N; i++)
      a[i] = 1;
    CHECK(sumOf(a) == N);
    // CHECK: so far, so good
    fputs("so far, so good\n", stderr);

    // CHECK-NEXT: warning: a kernel reads 'a', whose host copy changed after the last transfer, at {{.*}}stale-data.c:16:
    // CHECK:      memory: 'a' (4000 bytes at {{.*}}), mapped at {{.*}}stale-data.c:29:
    // CHECK-NEXT: fix: {{.*}}target update to
    for (int round = 0; round < 3; round++) {
      a[700] += 1;
      CHECK(sumOf(a) == N);
    }
  }

  // CHECK: warning: a kernel's last writes to 'b' are never copied back or read, at {{.*}}stale-data.c:[[@LINE+6]]:
  // CHECK:      lost: unmapped at {{.*}}stale-data.c:[[@LINE+3]]:
  // CHECK-NEXT: fix: {{.*}}`from`
  for (int round = 0; round < 3; round++)
#pragma omp target teams distribute parallel for map(to : b)
    for (int i = 0; i < N; i++)
      b[i] += 1;
  CHECK(b[0] == 0);

  // Room for a kernel's own use.
#pragma omp target teams distribute parallel for map(alloc : a) map(from : b)
  for (int i = 0; i < N; i++) {
    a[i] = i;
    b[i] = 2 * a[i];
  }
  CHECK(b[7] == 14);

  // CHECK: warning: a kernel's last writes to 'a' are never copied back or read, at {{.*}}stale-data.c:[[@LINE+4]]:
  // CHECK: lost: still mapped when the program ends
#pragma omp target enter data map(to : a)
#pragma omp target
  a[0] = 7;
}
