// A library for any target, whose function is called NAME.
#include <omp.h>

#pragma omp begin declare target
static int calls = 0;
#pragma omp end declare target

/// Adds to `*value` how often this has run on the device, and gives the number of devices.
int NAME(int *value, int device) {
  int *scratch = omp_target_alloc(sizeof(int), device);
  omp_target_memcpy(scratch, value, sizeof(int), 0, 0, device, omp_get_initial_device());
#pragma omp target device(device) map(from : value[0 : 1]) is_device_ptr(scratch)
  *value = omp_is_initial_device() ? -1 : *scratch + ++calls;
  omp_target_free(scratch, device);
  return omp_get_num_devices();
}
