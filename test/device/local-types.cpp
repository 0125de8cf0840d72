// A kernel that is made for a lambda, an unnamed type or a local class runs that type's code,
// though the host and the device meet the types in different orders.
// RUN: %offload-cxx -std=c++20 %s -o %t
// RUN: %run %t
#include "check.h"

#include <omp.h>

// With `auto`, clang instantiates this in the middle of the caller.
template <class F>
auto run(F f) {
  int result = 0;
#pragma omp target map(from : result)
  result = omp_is_initial_device() ? -1 : f();
  return result;
}

#ifndef __SPIRV__
static const auto onlyOnHost = [] { return 0; };
#endif
static const auto global = [] { return 1; };
static struct {
  int operator()() const { return 2; }
} unnamed;
typedef struct {
  int value;
} NamedByTypedef;
int keepsLinkage(NamedByTypedef);

#define BOTH(a, b) (run([] { return a; }) * 10 + run([] { return b; }))

inline int countedByAbi() {
#ifndef __SPIRV__
  CHECK([] { return 1; }() == 1);
#endif
  return run([] { return 3; }) * 10 + run([] { return 4; });
}

int main(int argc, char **) {
  CHECK(run(global) == 1 && run(unnamed) == 2 && countedByAbi() == 34 && BOTH(5, 6) == 56);
  CHECK([] { return run([] { return 7; }); }() == 7);
  {
    struct Local {
      int operator()() const { return 8; }
    };
    CHECK(argc == 0 || run(Local{}) == 8);
  }
  struct {
    int operator()() const { return 9; }
  } first;
  CHECK(run(first) == 9);

  int sum = 0;
#pragma omp target map(from : sum)
  {
    struct Local {
      int operator()() const { return 100; }
    };
    struct {
      int operator()() const { return 20; }
    } second;
    sum = Local{}() + second() + [] { return 3; }();
  }
  CHECK(sum == 123);
}
