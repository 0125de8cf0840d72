// A library offloads while it is being opened and closed, and the process exits while a thread
// offloads from a library that was opened after the first region ran.
// RUN: %offload-cxx -fPIC -shared -DLIBRARY %s -o %t.so && cp %t.so %t.later.so
// RUN: %stock-clang --driver-mode=g++ -I%S/../Inputs %s -ldl -pthread -o %t
// DEFINE: %{check} = %run env LIBOMPTARGET_SPIRV_CACHE_DIR=%t.cache %t %t.so %t.later.so 2>&1 | \
// DEFINE:   FileCheck %s --implicit-check-not=omp-spirv
// The loader's lock is held there, and a driver takes another path with a cached kernel.
// RUN: rm -rf %t.cache && %{check}
// RUN: %{check}
// CHECK:      opened 1
// CHECK-NEXT: closed 12
// CHECK-NEXT: opened 1
// CHECK-NEXT: opened 1
// CHECK-NEXT: closed 12
// CHECK-NEXT: closed 12
#include "check.h"

#ifdef LIBRARY
#include <omp.h>

extern "C" int increment(int value) {
#pragma omp target map(value)
  value += 1 + omp_is_initial_device();
  return value;
}

static struct Resident {
  Resident() { printf("opened %d\n", increment(0)); }
  ~Resident() {
    int value = 2;
#pragma omp target teams distribute parallel for num_teams(2) reduction(+ : value)
    for (int i = 0; i < 10; i++)
      value += 1 + omp_is_initial_device();
    printf("closed %d\n", value);
  }
} resident;

#else
#include <dlfcn.h>
#include <thread>
#include <unistd.h>

int main(int argc, char **argv) {
  CHECK(argc == 3);
  void *first = dlopen(argv[1], RTLD_NOW);
  CHECK(first && dlclose(first) == 0 && dlopen(argv[1], RTLD_NOW));
  void *later = dlopen(argv[2], RTLD_NOW);
  CHECK(later);
  std::thread([increment = reinterpret_cast<int (*)(int)>(dlsym(later, "increment"))] {
    for (int value = 0;; value++)
      CHECK(increment(value) == value + 1);
  }).detach();
  usleep(2000);
}
#endif
