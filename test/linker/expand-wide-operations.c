// RUN: %check-pass gpu
// CHECK-NOT: udiv i128
// CHECK: call i128 @llvm.ctlz.i128(
// CHECK-NOT: udiv i128

void run(unsigned __int128 *wide) {
#pragma omp target
  wide[0] /= wide[1];
}
