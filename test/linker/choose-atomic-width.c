// RUN: %check-pass gpu
// CHECK-NOT: call {{.*}}has_wide_atomics
// CHECK: cmpxchg {{.*}} i64
// CHECK-NOT: call {{.*}}has_wide_atomics
// The heap has a variant without 64-bit atomics. Printing and schedules need none in the first
// place.
// RUN: rm -rf %t && %offload-cc -shared -fPIC %s -o %t.so -Xoffload-linker-spirv64 --dump-spirv=%t
// RUN: spirv-dis %t/*allocate*.gpu.spv | grep 'OpCapability Int64Atomics'
// RUN: spirv-dis %t/*allocate*.gpu.basic.spv | not grep Int64Atomics
// RUN: spirv-dis %t/*print*.gpu.spv | not grep Int64Atomics
#include <stdio.h>
#include <stdlib.h>

void allocate(void **block) {
#pragma omp target map(block[0 : 1])
  *block = malloc(100);
}

void print(int count) {
#pragma omp target parallel for schedule(dynamic) ordered
  for (int at = 0; at < count; ++at) {
#pragma omp ordered
    printf("%d\n", at);
  }
}
