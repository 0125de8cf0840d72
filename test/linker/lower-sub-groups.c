// RUN: %check-pass gpu
// CHECK: call {{.*}}GroupNonUniformShuffleXor
// Devices without sub-groups get a variant in the older SPIR-V that has none.
// RUN: rm -rf %t && %offload-cc -shared -fPIC %s -o %t.so -Xoffload-linker-spirv64 --dump-spirv=%t
// RUN: spirv-dis %t/*.gpu.lanes.spv | FileCheck %s --check-prefix=WITH
// RUN: spirv-dis %t/*.gpu.spv | FileCheck %s --check-prefix=WITHOUT --implicit-check-not=NonUniform
// WITH: Version: 1.3
// WITH: OpGroupNonUniformShuffleXor
// WITHOUT: Version: 1.2

void run(const int *in, int *out, int n) {
#pragma omp target teams distribute
  for (int row = 0; row < n; row++) {
    int sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++)
      sum += in[row * n + i];
    out[row] = sum;
  }
}
