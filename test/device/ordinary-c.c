// C for which stock clang crashes, refuses, or lays data out differently on the device.
// RUN: %offload-cc -g %s -o %t
// RUN: %run %t
#include "Inputs/expect.h"

#ifdef __SSE2__
#include <emmintrin.h>
static double root(double x) { return _mm_cvtsd_f64(_mm_sqrt_pd(_mm_set1_pd(x))); }
#else
static double root(double x) { return __builtin_sqrt(x); }
#endif

struct Odd {
  char bytes[3];
};
struct Pair {
  double x, y;
};
struct Cell {
  char head;
  _Atomic struct Odd odd;
  _Atomic struct Pair pair;
  int tail;
};

#pragma omp begin declare target
struct {
  char tag;
  long value;
} padded = {1, 2};
#pragma omp end declare target

int main(void) {
  static struct Cell cell = {.tail = 4};
#pragma omp target
  {
    EXPECT(cell.tail == 4 && padded.value == 2 && root(cell.tail) == 2);
    int kept = cell.tail, stored = 5, copied;
    double real = 0.5;
    __asm__ volatile("" : "+r"(kept), "+m"(stored), "+r"(real) : : "memory");
    __asm__ volatile("" : "=r"(copied) : "0"(kept));
    __asm__ volatile("# a comment" : "+r,m"(stored));
    EXPECT(kept == 4 && stored == 5 && real == 0.5 && copied == 4);
  }
  VERIFY();

#pragma omp target teams num_teams(2) thread_limit(4)
  {
#pragma omp distribute parallel for
    for (int i = 1; i < 9; i++) {
      int row[i];
      for (int j = 0; j < i; j++)
        row[j] = j;
      EXPECT(row[i / 2] == i / 2);
    }
#pragma omp distribute
    for (int i = 0; i < 2; i++)
      EXPECT(i < 2);
  }
  VERIFY();
}
