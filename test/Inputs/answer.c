// The smallest library with a kernel. NAME lets it be built several times into one process.
#include <omp.h>

#ifndef NAME
#define NAME answer
#endif

// Gives 42 if the region ran on a device.
int NAME(int device) {
  int value = 40;
#pragma omp target map(value) device(device)
  value += omp_is_initial_device() ? 0 : 2;
  return value;
}
