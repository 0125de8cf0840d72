// RUN: %check-pass gpu
// CHECK: call {{.*}}@__omp_spirv_part_ways
#include <hip/hip_runtime.h>

__global__ void run(int *out, unsigned count) {
  if (threadIdx.x >= count)
    return;
  __syncthreads();
  out[threadIdx.x] = 1;
}
