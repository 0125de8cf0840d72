// Only the last variant does without generic pointers, and a kernel that has none lacks it.
// RUN: rm -rf %t && %offload-cc -shared -fPIC %s -o %t.so -Xoffload-linker-spirv64 --dump-spirv=%t
// RUN: spirv-dis %t/*either*.gpu.spv | grep 'OpCapability GenericPointer'
// RUN: spirv-dis %t/*either*.gpu.basic.spv | not grep Generic
// RUN: ls %t/*plain*.gpu.spv && not ls %t/*plain*.basic.spv

void either(int *values, int count) {
#pragma omp target teams distribute parallel for map(values[0 : 64])
  for (int at = 0; at < 16; ++at) {
    int own[16] = {};
    int *chosen = at < count ? own : values;
    chosen[values[at + 16] & 15] = at;
    values[at + 32] = own[values[at + 48] & 15];
  }
}

void plain(int *values) {
#pragma omp target map(values[0 : 1])
  values[0] = 1;
}
