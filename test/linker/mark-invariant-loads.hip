// RUN: %check-pass gpu
// RUN: %hip-cxx -shared -fPIC %s -o %t -Xoffload-linker-spirv64 --aot=sm_90
// RUN: grep -ac 'ld\.global\.nc' %t | grep -x 2
// CHECK: load float, {{.*}}!invariant.load
#include <hip/hip_runtime.h>

__constant__ float weights[64];

__global__ void run(const float *__restrict__ in, float *out) {
  out[threadIdx.x] += in[threadIdx.x] * weights[threadIdx.x];
}
