// Loops over arrays of records, which a CPU loads as whole vectors. The two arrays may be one, so
// that an iteration reads what it has just written.
// RUN: %offload-cxx -std=c++20 %s -o %t
// RUN: %run %t
#include "check.h"

#include <omp.h>

#include <vector>

namespace {

template <int Members, class T>
void rotate(T *to, const T *from, int i) {
  for (int member = 0; member < Members; member++)
    to[(Members * i) + member] = T(from[(Members * i) + ((member + 1) % Members)] + member);
}

template <int Members, class T>
void sumEnds(T *to, const T *from, int i) {
  to[Members * i] = T(from[Members * i] + from[(Members * i) + Members - 1]);
}

template <int Members, class T>
void check(int n, bool inPlace) {
  const int size = Members * n;
  std::vector<T> expected(2 * size);
  for (int i = 0; i < 2 * size; i++)
    expected[i] = T(i * 7 % 31);
  std::vector<T> cells = expected;
  const int offset = inPlace ? 0 : size;
  for (int i = 0; i < n; i++) {
    rotate<Members>(&expected[offset], expected.data(), i);
    sumEnds<Members>(expected.data(), &expected[offset], i);
  }

  T *first = cells.data();
  T *second = first + offset;
  bool onHost = true;
#pragma omp target data map(first[0 : 2 * size])
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      rotate<Members>(second, first, i);
#pragma omp target teams distribute parallel for
    for (int i = n - 1; i >= 0; i--)
      sumEnds<Members>(first, second, i);
#pragma omp target map(from : onHost)
    onHost = omp_is_initial_device();
  }
  CHECK(!onHost && cells == expected);
}

} // namespace

int main() {
  for (const int n : {1, 64, 1003})
    for (const bool inPlace : {false, true}) {
      check<2, float>(n, inPlace);
      check<3, unsigned char>(n, inPlace);
      check<3, double>(n, inPlace);
      check<4, short>(n, inPlace);
      check<5, int>(n, inPlace);
    }
}
