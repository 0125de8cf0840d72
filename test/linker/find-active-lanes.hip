// RUN: %check-pass gpu
// CHECK: define
// CHECK-NOT: call {{.*}}@__omp_spirv_active_lanes
#include <hip/hip_runtime.h>

__global__ void run(unsigned *out) { out[threadIdx.x] = __activemask(); }
