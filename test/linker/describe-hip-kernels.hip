// RUN: %check-pass program
// A struct of 12 bytes takes two words.
// CHECK: define {{.*}}@_Z3run{{[^.]*}}(i64 %0, i64 %1, i64 %2, i64 %3) #[[FACTS:[0-9]+]]
// CHECK: #[[FACTS]] = {{.*}}"omp-spirv-bare"="1"{{.*}}"omp-spirv-thread-bound"="96"
#include <hip/hip_vector_types.h>

__global__ void __launch_bounds__(96) run(int *out, float3 point, char step) {
  *out = point.z + step;
}
