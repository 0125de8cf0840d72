// A region may use more variables than a driver takes arguments, and wide members keep their
// places.
// RUN: %offload-cc %s -o %t
// RUN: %run %t
#include "Inputs/expect.h"

#define FOUR(F, name) F(name##a) F(name##b) F(name##c) F(name##d)
#define SIXTEEN(F, name) FOUR(F, name##a) FOUR(F, name##b) FOUR(F, name##c) FOUR(F, name##d)
#define SIXTY_FOUR(F, name)                                                                        \
  SIXTEEN(F, name##a) SIXTEEN(F, name##b) SIXTEEN(F, name##c) SIXTEEN(F, name##d)
#define ALL(F) SIXTY_FOUR(F, x) SIXTY_FOUR(F, y)
#define DECLARE(name) int name = next++;
#define COMPARE(name) matches += (name) == matches;

struct Padded {
  char before;
  long double wide;
  int after;
  __int128 whole;
};

int main(void) {
  int next = 0;
  ALL(DECLARE)
  struct Padded padded[2] = {{1, 2.5L, 3, -1}, {4, 0.125L, 6, (__int128)1 << 100}};
#pragma omp target map(padded)
  {
    int matches = 0;
    ALL(COMPARE)
    EXPECT(matches == 128 && padded[1].before == 4 && padded[1].after == 6);
    padded[0].after = 9;
    padded[0].whole += padded[1].whole;
  }
  VERIFY();
  CHECK(padded[0].after == 9 && padded[1].wide == 0.125L && padded[0].whole + 1 == padded[1].whole);
}
