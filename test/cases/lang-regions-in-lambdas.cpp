// Each region runs its own kernel, also where several have one line of one function.
// RUN: %offload-cxx -g %s -o %t && %run %t
// RUN: not %offload-cxx -DGLOBAL -c %s -o %t.o 2>&1 | FileCheck %s
#include "check.h"

#include <omp.h>

#ifdef GLOBAL
const auto global = [] {
// CHECK: [[@LINE+1]]:1: error: clang cannot name a target region in a lambda that is outside
#pragma omp target
  ;
};
void use() { global(); }
#endif

template <class T>
static int sizeOf(T) {
  return sizeof(T) + omp_is_initial_device();
}

static auto makeMeasure() {
  return [](auto value) -> int {
    int size = 0;
    [&] {
#pragma omp target map(from : size)
      size = sizeOf(value);
    }();
    return size;
  };
}

#define SET(index, value) _Pragma("omp target map(tofrom : results)") results[index] = (value)
#define ON_ONE_LINE                                                                                \
  [&] { SET(0, 1); }();                                                                            \
  if (false) {                                                                                     \
    SET(1, 2);                                                                                     \
  }                                                                                                \
  SET(2, 3 + omp_is_initial_device())

int main() {
  const auto twice = [](auto value) {
#pragma omp target map(value)
    value += value + omp_is_initial_device();
    return value;
  };
  CHECK(twice(4) == 8 && twice(0.25) == 0.5);
  CHECK(makeMeasure()(1.0) == 8 && makeMeasure()('c') == 1);

  int results[3] = {};
  ON_ONE_LINE;
  CHECK(results[0] == 1 && results[1] == 0 && results[2] == 3);
}
