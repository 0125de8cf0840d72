// One process holds a library built with omp-spirv and one built with the stock tools.
// REQUIRES: stock-libomptarget
// UNSUPPORTED: cuda, intel-gpu, amd-gpu
// DEFINE: %{stock-cc} = clang -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu -I%S/../Inputs \
// DEFINE:   -Wl,-rpath,$(llvm-config --libdir)
// DEFINE: %{both} = env -u LIBOMPTARGET_PLUGIN
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %offload-cc -fPIC -shared -DNAME=ours %S/Inputs/increment.c -o libours.so
// RUN: %{stock-cc} -fPIC -shared -DNAME=stock %S/Inputs/increment.c -o libstock.so
// RUN: %offload-cc %s %t/libstock.so %t/libours.so -o our-program
// RUN: %{stock-cc} -DSTOCK_PROGRAM %s %t/libstock.so %t/libours.so -o stock-program
// RUN: %run %{both} ./our-program
// RUN: %run %{both} ./stock-program
// RUN: not --crash %run %{both} ./our-program stale 2>&1 | FileCheck %s
// CHECK: on device 0, for which its library has no image
#include "check.h"

#include <omp.h>

int ours(int *value, int device), stock(int *value, int device);

int main(int argc, [[maybe_unused]] char **argv) {
  int value = 0;
#pragma omp target data map(value) if (argc > 1)
  {
    // Both libraries can use the default device.
    const int count = stock(&value, 0);
    CHECK(value == 1 && ours(&value, 0) == count && value == 2);
  }
#ifdef STOCK_PROGRAM
  CHECK(omp_get_num_devices() == 4);
#else
  CHECK(omp_get_num_devices() == 5);
#pragma omp target data device(4) map(value)
  {
    stock(&value, 4);
    CHECK(value == 2);
  }
  CHECK(value == 3);
#endif
}
