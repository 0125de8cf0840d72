// Updates with steps, gaps and iterators move exactly the elements that they name.
// RUN: %offload-cc -fopenmp-version=52 %s -o %t && %run %t
// RUN: %offload-cxx -fopenmp-version=52 -Wno-vla-cxx-extension -O0 -g -x c++ %s -o %t && %run %t
#include "check.h"

#include <omp.h>
#include <string.h>

/// After `directive`, element `i` of `object` has come from the device only where `moved` holds.
#define EXPECT(object, directive, moved)                                                           \
  do {                                                                                             \
    memset(&(object), 0, sizeof(object));                                                          \
    _Pragma(directive);                                                                            \
    _Pragma("omp taskwait");                                                                       \
    for (int i = 0; i < (int)(sizeof(object) / sizeof(int)); i++)                                  \
      CHECK(((int *)&(object))[i] == -(moved));                                                    \
  } while (0)

static void sections(int two, int three) {
  int v[12], m[6][8], cube[4][4][4], variable[two + 2][three + 2], *p = v, (*rows)[8] = m;
  int *table[2] = {m[1], m[4]};
  struct {
    int first[3];
    int second[6];
  } s, *ps = &s;
  memset(v, -1, sizeof v), memset(m, -1, sizeof m), memset(&s, -1, sizeof s);
  memset(cube, -1, sizeof cube), memset(variable, -1, sizeof variable);
#pragma omp target enter data map(to : v, m, s, cube, variable)

  EXPECT(v, "omp target update from(v[1:3:3])", i == 1 || i == 4 || i == 7);
  EXPECT(v, "omp target update from(p[2:three:4])", i % 4 == 2);
  EXPECT(v, "omp target update from(v[0:4:three]) nowait", i % 3 == 0);
  EXPECT(v, "omp target update from(v[0:two - 2:three])", 0);
  EXPECT(m, "omp target update from(m[1:2][3:2:3])", i == 11 || i == 14 || i == 19 || i == 22);
  EXPECT(m, "omp target update from(m[1:three:2][0:8])", i / 8 % 2 == 1);
  EXPECT(m, "omp target update from(m[0:two][0:two])", i < 16 && i % 8 < 2);
  EXPECT(m, "omp target update from(m[2][1:3:2])", i == 17 || i == 19 || i == 21);
  EXPECT(m, "omp target update from(m[1:2][5])", i == 13 || i == 21);
  EXPECT(m, "omp target update from(m[0:1][1: :three])", i == 1 || i == 4 || i == 7);
  EXPECT(m, "omp target update from(rows[1:two:three])", i / 8 == 1 || i / 8 == 4);
  EXPECT(m, "omp target update from(table[1][1:2:two])", i == 33 || i == 35);
  EXPECT(cube, "omp target update from(cube[0:2][1:1][0:1])", i == 4 || i == 20);
  EXPECT(variable, "omp target update from(variable[1:2:2][3:])", i / 5 % 2 == 1 && i % 5 >= 3);
  EXPECT(s, "omp target update from(s.first, s.second[1:2:3])", i < 3 || i == 4 || i == 7);
  EXPECT(s, "omp target update from(present : ps->second[0:two:two])", i == 3 || i == 5);
  EXPECT(v, "omp target update from(iterator(k = 0:8:two) : v[k])", i < 8 && i % 2 == 0);
  EXPECT(v, "omp target update from(iterator(k = 9:0:-4) : p[k:2]) nowait", (i + 1) % 4 >= 2);
  EXPECT(v, "omp target update from(iterator(int *q = p + 1:p + 6:two) : *q)", i < 6 && i % 2 == 1);
  EXPECT(v, "omp target update from(iterator(k = three:two) : v[k])", 0);
  EXPECT(m, "omp target update from(iterator(j = 0:2, k = 0:2) : table[j][k * k * 7])",
         i == 8 || i == 15 || i == 32 || i == 39);

  memset(v, 0, sizeof v);
#pragma omp target update to(v[0 : 6 : 2]) from(m[0 : 2 : two][0 : 1])
  EXPECT(v, "omp target update from(v)", i % 2 == 1);
#pragma omp target exit data map(release : v, m, s, cube, variable)
}

static void iteratorsInMaps(int two) {
  int x[2] = {1, 2}, y[2] = {3, 4}, v[4] = {0}, *rows[2] = {x, y}, **table = rows;
#pragma omp target map(iterator(k = 0 : two), tofrom : table[k][ : 2])
  table[0][1] += table[1][1] + omp_is_initial_device();
  CHECK(x[1] == 6);
#pragma omp target data map(to : rows) map(iterator(k = 0 : two), tofrom : rows[k][ : 2])
#pragma omp target
  rows[1][0] = 7;
  CHECK(y[0] == 7 && !omp_target_is_present(y, 0));
#pragma omp target map(iterator(k = 0 : 4 : two), from : v[k])
  v[0] = v[1] = v[2] = 1;
  CHECK(v[0] == 1 && v[1] == 0 && v[2] == 1);
}

int main(void) {
  sections(2, 3);
  iteratorsInMaps(2);
}
