// Each device has its own mappings and globals, and data moves between them.
// REQUIRES: pocl || level-zero
// RUN: %offload-cc %s -o %t && %run env POCL_DEVICES="cpu cpu" OMP_SPIRV_MOCK_GPUS=2 %t
#include "check.h"

#include <omp.h>
#include <string.h>

#pragma omp begin declare target
int visits = 0;
#pragma omp end declare target

static void visit(int device, int *log) {
#pragma omp target device(device) map(log[0 : 3])
  log[device] = 100 * omp_get_device_num() + 10 * ++visits + omp_is_initial_device();
}

int main(void) {
  CHECK(omp_get_num_devices() == 2 && omp_get_initial_device() == 2);
  CHECK(strcmp(omp_get_uid_from_device(0), omp_get_uid_from_device(1)) != 0);
  int log[3] = {0};
#pragma omp target enter data device(0) map(to : log)
  CHECK(omp_target_is_present(log, 0) && !omp_target_is_present(log, 1));
  visit(0, log);
#pragma omp target data device(1) map(from : log)
  {
    CHECK(!omp_target_memcpy(omp_get_mapped_ptr(log, 1), omp_get_mapped_ptr(log, 0), sizeof log, 0,
                             0, 1, 0));
    visit(1, log);
  }
  CHECK(log[0] == 10 && log[1] == 110 && log[2] == 0);
}
