// Two linked libraries and one that is opened and closed twice all work on the same mapped array.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %offload-cc -fPIC -shared %S/Inputs/step.c -o libadd_one.so
// RUN: %offload-cc -fPIC -shared -DNAME=add_ten -DAMOUNT=10 %S/Inputs/step.c -o libadd_ten.so
// RUN: %offload-cc -fPIC -shared -DNAME=add_hundred -DAMOUNT=100 %S/Inputs/step.c -o libadd_hundred.so
// RUN: %offload-cc %s -L. -ladd_one -ladd_ten -Wl,-rpath,'$ORIGIN' -ldl -o main
// RUN: %run ./main
#include "check.h"

#include <dlfcn.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

typedef void Step(int *v, int n);
Step add_one, add_ten;

int main(void) {
  enum { N = 500 };
  int v[N];
#pragma omp target data map(from : v)
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++)
      v[i] = i + omp_is_initial_device();
    for (int round = 0; round < 2; round++) {
      void *plugin = dlopen("./libadd_hundred.so", RTLD_NOW);
      CHECK(plugin);
      Step *add_hundred = (Step *)dlsym(plugin, "add_hundred");
      CHECK(add_hundred);
      add_one(v, N);
      add_hundred(v, N);
      CHECK(dlclose(plugin) == 0);
      add_ten(v, N);
    }
  }
  for (int i = 0; i < N; i++)
    CHECK(v[i] == i + 222);
}
