// A program that does not offload opens and closes a library that does, again and again. It links
// libomp, which must find our devices although the library is local.
// RUN: %offload-cc -fPIC -shared -DNAME=increment %S/Inputs/increment.c -o %t.so
// RUN: clang -fopenmp -I%S/../Inputs %s -ldl -o %t && %run %t %t.so
#include "check.h"

#include <dlfcn.h>
#include <omp.h>

int main(int argc, char **argv) {
  CHECK(argc == 2);
  CHECK(omp_get_num_devices() == 0);
  for (int round = 0; round < 10; round++) {
    void *library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    CHECK(library);
    int (*increment)(int *, int) = (int (*)(int *, int))dlsym(library, "increment");
    int value = 10;
    CHECK(increment(&value, 0) == 1 && increment(&value, 0) == 1);
    CHECK(value == 13);
    CHECK(dlclose(library) == 0 && !dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD));
  }
}
