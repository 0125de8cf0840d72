// `#if` and metadirectives can give the host and the device different versions of a region.
// RUN: %offload-cc %s -o %t
// RUN: %run %t
// RUN: not %offload-cc -c -DDEVICE_ONLY %s -o %t.o 2>&1 | FileCheck %s --check-prefix=DEVICE_ONLY
// RUN: not %offload-cc -c -DMOVED %s -o %t.o 2>&1 | FileCheck %s --check-prefix=MOVED
#include "Inputs/expect.h"

struct Record {
#if defined(MOVED) && defined(__SPIRV__)
  int extra;
#endif
  int value;
#ifndef __SPIRV__
  int harmlessTail;
#endif
};

int main(void) {
  int first = 1, second = 2, onHost = 3, onDevice = 4, squares[8];
  struct Record record = {.value = 5};
  // DEVICE_ONLY: .c:[[@LINE+2]]:1: error: only the device's version of this region uses 'onDevice'
  // MOVED: .c:[[@LINE+1]]:1: error: the place of 'value' in 'struct Record' differs
#pragma omp target
  {
#ifndef __SPIRV__
    EXPECT(onHost + second + first == 0);
#elif defined(DEVICE_ONLY)
    EXPECT(onDevice == 4);
#endif
    EXPECT(first == 1 && second == 2 && record.value == 5);
  }
  VERIFY();

  // clang-format off
#pragma omp metadirective when(device = {kind(nohost)} : target teams distribute parallel for) \
    default(target parallel for)
  // clang-format on
  for (int i = 0; i < 8; i++)
    squares[i] = omp_is_initial_device() ? 0 : i * i;
  for (int i = 0; i < 8; i++)
    CHECK(squares[i] == i * i);
}
