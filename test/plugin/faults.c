// A kernel faults on a pointer without a mapping, whichever call the driver reports that from.
// REQUIRES: (level-zero || cuda) && O2
// RUN: %offload-cc -g %s -o %t
// DEFINE: %{lost} = env OMP_SPIRV_MOCK_FAIL=zeEventHostSynchronize \
// DEFINE:   OMP_SPIRV_MOCK_FAIL_SINCE=zeCommandListAppendLaunchKernel
// RUN: not --crash %run %{lost} %t 1 2>&1 | FileCheck %s
// RUN: not --crash %run %{lost} %t 100000 2>&1 | FileCheck %s
#include <stdlib.h>
#include <sys/mman.h>

int main([[maybe_unused]] int argc, char **argv) {
  // Some cards can read the host's memory, but none can read this.
  const int *forgotten = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const long count = strtol(argv[1], NULL, 10);
  int *result = calloc(count, sizeof(int));
  // CHECK: error: {{.*}}kernel {{.*}}main at {{.*}}[[#@LINE+2]]){{.*}} failed on {{.*(DEVICE_LOST|ILLEGAL_ADDRESS)}}
  // CHECK-NEXT: note: {{.*}} not mapped: 'forgotten'
#pragma omp target map(result[0 : count])
  *result = *forgotten;
  free(result);
}
