// RUN: %check-pass gpu
// CHECK-NOT: udiv i128

void run(unsigned __int128 *wide) {
#pragma omp target
  wide[0] /= wide[1];
}
