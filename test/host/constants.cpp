// Clang maps constants `tofrom`, and a copy back into read-only memory would crash.
// RUN: %offload-cxx -fPIC -shared -DLIBRARY %s -o %t.so
// RUN: %offload-cxx -fPIE -pie %s %t.so -o %t && %run %t
#include "check.h"

#include <omp.h>

extern const int libraryTable[3];
extern int libraryCounts[3];

#ifdef LIBRARY
const int libraryTable[3] = {100, 200, 300};
int libraryCounts[3] = {1, 1, 1};
#else
namespace {

struct Named {
  const char *name;
  int value;
};

struct Tally {
  int step;
  mutable int total;
};

const int table[4] = {1, 2, 4, 8};
/// Its addresses make the loader write to it, and then seal it.
const Named named[2] = {{"ten", 10}, {"twenty", 20}};
const Tally tally{3, 0};
int counts[4];

/// A map clause with no type means `tofrom`, and only the caller knows what the pointer leads to.
template <class T>
int sumOnDevice(const T *values, int count) {
  int sum = 0;
#pragma omp target teams distribute parallel for map(values[0 : count]) reduction(+ : sum)
  for (int i = 0; i < count; i++)
    sum += omp_is_initial_device() ? 0 : values[i];
  return sum;
}

} // namespace

int main(int argc, char ** /*argv*/) {
#pragma omp target
  {
    counts[argc] = table[argc] + named[argc].value + libraryTable[argc];
    libraryCounts[argc] = omp_is_initial_device() ? 0 : 7;
    tally.total += tally.step;
  }
  CHECK(counts[1] == 222 && libraryCounts[1] == 7 && tally.total == 3);

  CHECK(sumOnDevice(table, 4) == 15);
  CHECK(sumOnDevice(libraryTable + 1, 2) == 500);
  CHECK(sumOnDevice("ab", 2) == 'a' + 'b');

#pragma omp target data map(tofrom : table)
  {
#pragma omp target map(always, tofrom : table)
    counts[0] = table[argc + 2];
#pragma omp target update from(table)
  }
  CHECK(counts[0] == 8);
}
#endif
