// A program that knows nothing of OpenMP opens and closes two offloading libraries again and again.
// RUN: %offload-cc -fPIC -shared %S/../Inputs/answer.c -o %t.first.so
// RUN: %offload-cc -fPIC -shared -DNAME=other %S/../Inputs/answer.c -o %t.second.so
// RUN: %stock-clang -I%S/../Inputs %s -ldl -o %t
// RUN: %run %t %t.first.so %t.second.so
#include "check.h"

#include <dlfcn.h>

static int call(void *library, const char *name) {
  CHECK(library);
  int (*function)(int) = (int (*)(int))dlsym(library, name);
  CHECK(function);
  return function(0);
}

int main(int argc, char **argv) {
  CHECK(argc == 3);
  for (int round = 0; round < 10; round++) {
    void *first = dlopen(argv[1], RTLD_NOW);
    CHECK(call(first, "answer") == 42);
    void *second = dlopen(argv[2], RTLD_NOW);
    CHECK(dlclose(first) == 0);
    CHECK(call(second, "other") == 42);
    CHECK(dlclose(second) == 0);
  }
}
