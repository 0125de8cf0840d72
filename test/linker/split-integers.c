// RUN: %check-pass gpu
// CHECK-NOT: i128
// CHECK: store i64
// CHECK: store i64

void run(unsigned __int128 *wide) {
#pragma omp target
  wide[0] += wide[1];
}
