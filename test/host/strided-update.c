// Strided updates move exactly the elements that they name.
// RUN: %offload-cc %s -o %t && %run %t
// RUN: not --crash %run %t members 2>&1 | FileCheck %s
// CHECK: strided member {{.*}} give it a directive of its own
#include "check.h"

#include <omp.h>
#include <string.h>

/// After `directive`, element `i` of `object` has come from the device only where `moved` holds.
#define EXPECT(object, directive, moved)                                                           \
  do {                                                                                             \
    memset(&(object), 0, sizeof(object));                                                          \
    _Pragma(directive);                                                                            \
    for (int i = 0; i < (int)(sizeof(object) / sizeof(int)); i++)                                  \
      CHECK(((int *)&(object))[i] == -(moved));                                                    \
  } while (0)

int main(int argc, [[maybe_unused]] char **argv) {
  int v[12], m[6][8], *p = v, three = 3;
  struct {
    int first[3];
    int second[6];
  } s;
  memset(v, -1, sizeof v), memset(m, -1, sizeof m), memset(&s, -1, sizeof s);
#pragma omp target enter data map(to : v, m, s)

  EXPECT(v, "omp target update from(v[1:3:3])", i == 1 || i == 4 || i == 7);
  EXPECT(v, "omp target update from(p[2:three:4])", i % 4 == 2);
  EXPECT(m, "omp target update from(m[1:2][3:2:3])", i == 11 || i == 14 || i == 19 || i == 22);
  EXPECT(m, "omp target update from(m[0:three:2][0:8])", i / 8 % 2 == 0);
  EXPECT(m, "omp target update from(m[0:1][1:2:2])", i == 1 || i == 3);
  EXPECT(s, "omp target update from(s.second[1:2:3])", i == 4 || i == 7);

  memset(v, 0, sizeof v);
#pragma omp target update to(v[0 : 6 : 2])
  EXPECT(v, "omp target update from(v)", i % 2 == 1);

  if (argc > 1) {
#pragma omp target update from(s.first, s.second[1 : 2 : 3])
  }
}
