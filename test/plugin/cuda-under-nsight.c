// Nsight Compute's library opens others from a thread of its own, while the driver starts.
// REQUIRES: level-zero && O2
// RUN: %offload-cc %s -o %t
// RUN: %run %mock-cuda NV_TPS_LAUNCH_TOKEN=1 OMP_SPIRV_MOCK_LOG=%t.log timeout 30 %t
// RUN: grep '^launch' %t.log
#include <dlfcn.h>
#include <stddef.h>

int main(void) {
#pragma omp target
  ;
  return dlopen("libm.so.6", RTLD_LAZY) == NULL;
}
