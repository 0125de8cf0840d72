// Host pointers to indirect functions, member pointers, mutual recursion, alloca and variadics.
// RUN: %offload-cxx -std=c++20 %s -o %t -fopenmp-version=51
// RUN: %run %t
#include "Inputs/expect.h"

#include <alloca.h>
#include <cstdarg>

int twice(int value) { return 2 * value; }
#pragma omp declare target to(twice) indirect

#pragma omp begin declare target
struct Left {
  virtual int get() { return 1; }
};
struct Right {
  int base = 10;
  virtual int add(int value) { return value; }
  int plain(int value) { return base - value; }
};
struct Both : Left, Right {
  int add(int value) override { return base + get() + value; }
};

long descend(int depth, const long *above);
long ascend(int depth, const long *above) {
  return depth == 0 ? *above : descend(depth, above) + 1;
}
long descend(int depth, const long *above) {
  auto *frame = static_cast<long *>(alloca(depth * sizeof(long)));
  frame[depth - 1] = *above + depth;
  return ascend(depth - 1, &frame[depth - 1]) + frame[depth - 1] - *above;
}

double total(const char *kinds, ...) {
  va_list list;
  va_start(list, kinds);
  double sum = 0;
  for (; *kinds != 0; kinds++)
    sum += *kinds == 'i'   ? va_arg(list, int)
           : *kinds == 'd' ? va_arg(list, double)
                           : *va_arg(list, long *);
  va_end(list);
  return sum;
}
#pragma omp end declare target

int main() {
  int (*volatile fromHost)(int) = twice;
  int (*function)(int) = fromHost;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 12; i++) {
    Both both;
    int (Right::*const members[])(int) = {&Right::add, &Right::plain};
    EXPECT(function(i) == 2 * i && (both.*members[i % 2])(i) == (i % 2 == 0 ? 11 + i : 10 - i));
    long start = 100;
    EXPECT(ascend(i, &start) == 100 + i * (i + 1) + i);
    EXPECT(total("idp", -i, 0.5F, &start) == 100.5 - i);
  }
  VERIFY();
}
