// RUN: %check-pass gpu
// CHECK-NOT: @meet
__attribute__((noinline)) static void meet(void) {
#pragma omp barrier
}

void run(int *a, int n) {
#pragma omp target parallel
  {
    meet();
    a[0] = n;
  }
}
