// The stock library's four host devices follow ours, and everything works across the two kinds.
// REQUIRES: stock-libomptarget
// UNSUPPORTED: cuda, intel-gpu, amd-gpu
// RUN: %offload-cc -fopenmp-targets=x86_64-pc-linux-gnu %s -o %t
// RUN: %run env -u LIBOMPTARGET_PLUGIN %t | FileCheck %s -DCOUNT=5
// RUN: %run env LIBOMPTARGET_PLUGIN=spirv %t | FileCheck %s -DCOUNT=1
// CHECK: [[COUNT]] devices
#include "check.h"

#include <omp.h>

#pragma omp begin declare variant match(device = {arch(x86_64)})
static int isSpirv(void) { return 0; }
#pragma omp end declare variant
#pragma omp begin declare variant match(device = {arch(spirv64)})
static int isSpirv(void) { return 1; }
#pragma omp end declare variant

struct Log {
  int length;
  int *entries;
};
#pragma omp declare mapper(struct Log log) map(log, log.entries[0 : log.length])

int main(void) {
  const int count = omp_get_num_devices(), host = omp_get_initial_device();
  int entries[5] = {0}, token = 42, *previous = &token;
  struct Log log = {5, entries};
  for (int device = 0; device < count; device++) {
    int *carried = omp_target_alloc(sizeof(int), device);
    CHECK(!omp_target_memcpy(carried, previous, sizeof(int), 0, 0, device,
                             device ? device - 1 : host));
    previous = carried;
#pragma omp target enter data device(device) map(to : log)
    CHECK(omp_target_is_present(entries, device));
#pragma omp target device(device) is_device_ptr(carried) nowait
    log.entries[device] = ++*carried + 100 * isSpirv() + 1000 * omp_is_initial_device();
#pragma omp taskwait
    CHECK(entries[device] == 0);
#pragma omp target exit data device(device) map(from : log)
    CHECK(entries[device] == 43 + device + (device == 0 ? 100 : 0));
  }
  CHECK(!omp_target_memcpy(&token, previous, sizeof(int), 0, 0, host, count - 1));
  CHECK(token == 42 + count);
  printf("%d devices\n", count);
}
