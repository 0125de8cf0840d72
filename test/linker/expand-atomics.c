// RUN: %check-pass gpu
// CHECK-NOT: atomicrmw
// CHECK: cmpxchg ptr %{{.*}}, i32

void run(char *bytes) {
#pragma omp target
#pragma omp atomic
  bytes[1] += 3;
}
