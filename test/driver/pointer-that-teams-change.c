// Each thread would step a copy of its own.
// RUN: not %offload-cc -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:

void refused(int *next) {
  // CHECK: [[@LINE+1]]:{{.*}}error: {{.*}}cannot share the pointer 'next'
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 64; i++) {
#pragma omp critical
    *next++ = i;
  }
}

void accepted(int *list, int used) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 64; i++) {
#pragma omp critical
    list[used++] = i;
#pragma omp atomic
    *list += 1;
  }
}
