// A region that would miss a thread's private copy is refused. One that does not use it is not.
// RUN: not %offload-cc -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:

int level;
#pragma omp declare target(level)

void run(int *a) {
  // CHECK: hidden-copies.c:[[@LINE+1]]:1: error: {{.*}} would use the device's 'level' and not the
#pragma omp parallel firstprivate(level)
#pragma omp target
  a[0] = level;

#pragma omp parallel firstprivate(level)
  {
    const int own = level;
#pragma omp target
    a[0] = own;
  }
}
