// Members of an `extern template` have device code at -O0 too.
// RUN: %offload-cxx -O0 %s -o %t
// RUN: %run %t
#include "Inputs/expect.h"

template <class T>
struct Box {
  T value;
  [[nodiscard]] T twice() const { return 2 * value; }
};
extern template struct Box<int>;

int main() {
  const Box<int> box{21};
#pragma omp target map(to : box)
  EXPECT(box.twice() == 42);
  VERIFY();
}

// This stands for the host's library.
#ifndef __SPIRV__
template struct Box<int>;
#endif
