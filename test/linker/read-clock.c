// RUN: %check-pass gpu
// CHECK: call {{.*}}intel_get_cycle_counter
// CHECK: call {{.*}}intel_get_cycle_counter
// Devices without that clock get a variant that does not name it.
// RUN: rm -rf %t && %offload-cc -shared -fPIC %s -o %t.so -Xoffload-linker-spirv64 --dump-spirv=%t
// RUN: grep intel_get_cycle_counter %t/*.gpu.clock.spv
// RUN: not grep intel_get_cycle_counter %t/*.gpu.spv %t/*.cpu.spv
#include <omp.h>

void run(double *time) {
#pragma omp target
  while (omp_get_wtime() < *time) {
  }
}
