// A GPU works out the counters in 32 bits, unless the nest has too many iterations for that.
// RUN: %offload-cc --offload-device-only -emit-llvm -c %s -o %t.bc
// RUN: %spirv-link %t.bc -o %t --jobs=1 --print-ir-after=order-collapsed-loops | \
// RUN:   sed -n '/^; gpu after/,$p' | FileCheck %s
// CHECK: icmp ule i64 %{{.*}}, 4294967295
// CHECK: urem i64
// CHECK: urem i32

void run(float *table, int rows, int length) {
#pragma omp target teams distribute parallel for collapse(2)
  for (int row = 0; row < rows; row++)
    for (int i = 0; i < length; i++)
      table[((long)row * length) + i] += (float)i;
}
