// A kernel reaches mapped data through structs that no clause names, as older compilers allowed.
// RUN: %offload-cc %s -o %t && %run %t
// RUN: %offload-cc -O0 -g %s -o %t && %run %t
#include "check.h"

#include <omp.h>
#include <stdint.h>

enum { n = 4 };
typedef struct {
  int length, sum;
  int *values;
} Series;
typedef struct {
  int tag;
  Series own, *other;
} Pair;

static int x[n], y[n];

/// Each kernel adds 1 to a copy of 1s. A kernel that wrote the host's array loses it to the copy
/// back, and one that ran on the host adds 2.
#define STEP (1 + omp_is_initial_device())
static int rose(int *values) {
  const int result = values[0] == 2 && values[n - 1] == 2;
  for (int i = 0; i < n; i++)
    values[i] = 1;
  return result;
}

static void raise(const Series *series) {
  for (int i = 0; i < series->length; i++)
    series->values[i] += STEP;
}

static void onRegion(Series *series, Pair *pair) {
  uintptr_t seen = 0;
#pragma omp target map(series->values[ : n]) map(from : seen)
  raise(series), series->sum = 5, seen = (uintptr_t)series;
  CHECK(rose(x) && series->sum == 5 && series->values == x && seen != (uintptr_t)series);

  Series copy = *series;
#pragma omp target teams distribute parallel for map(copy.values[ : n])
  for (int i = 0; i < n; i++)
    copy.values[i] += copy.length - n + STEP;
  CHECK(rose(x));

#pragma omp target map(pair->own.values[ : n], pair->other->values[ : n])
  raise(&pair->own), raise(pair->other);
  CHECK(rose(x) && rose(y) && pair->other == series);

#pragma omp target map(pair->other->length, pair->other->sum)
  pair->other->sum = pair->other->length + STEP;
  CHECK(series->sum == n + 1);

  Series all[3] = {{n, 0, x}, {0, 0, NULL}, {n, 0, y}}, *first = all;
#pragma omp target map(first[0].values[ : n], first[2].values[ : n])
  raise(&first[0]), raise(&first[2]);
  CHECK(rose(x) && rose(y));

#pragma omp target map(first[0].length, first[2].sum)
  first[2].sum = first[0].length + STEP;
  CHECK(all[2].sum == n + 1);

  int *rows[2] = {x, y}, **table = rows;
#pragma omp target map(table[1][ : n])
  for (int i = 0; i < n; i++)
    table[1][i] += STEP;
  CHECK(rose(y));
}

static void byValue(Series series) {
#pragma omp target
  raise(&series);
}

static void byPointer(Series *series, int count) {
#pragma omp target teams distribute
  for (int i = 0; i < count; i++)
    raise(&series[i]);
}

static void onDataDirectives(Series *series, Pair *pair) {
#pragma omp target enter data map(to : series->values[ : n])
  byValue(*series);
#pragma omp target update from(series->values[ : n])
  CHECK(rose(x));
#pragma omp target update to(series->values[ : n])
  byPointer(series, 1);
#pragma omp target exit data map(from : series->values[ : n])
  CHECK(rose(x) && !omp_target_is_present(series, 0));

  Series all[2] = {{n, 0, x}, {n, 0, y}};
#pragma omp target data map(all[0].values[ : n], all[1].values[ : n])
  byPointer(all, 2);
  CHECK(rose(x) && rose(y));

#pragma omp target data map(pair->own.values[ : n], pair->other->values[ : n])
#pragma omp target
  raise(&pair->own), raise(pair->other);
  CHECK(rose(x) && rose(y));

  Series copy = *series;
#pragma omp target data map(to : copy.length) map(copy.values[ : n])
#pragma omp target
  raise(&copy);
  CHECK(rose(x) && !omp_target_is_present(&copy, 0));

#pragma omp target data map(copy.values[ : n])
#pragma omp target data map(to : copy)
#pragma omp target
  raise(&copy);
  CHECK(rose(x));

#pragma omp target data map(to : pair[ : 1])
  for (int round = 0; round < 2; round++) {
#pragma omp target data map(pair->other->values[ : n])
#pragma omp target
    raise(pair->other);
    CHECK(rose(x));
  }

#pragma omp target data map(copy.values[ : n])
#pragma omp target firstprivate(copy)
  raise(&copy);
  CHECK(rose(x));
}

/// What OpenMP promises of pointers that a kernel does not follow, or that it set itself.
static void leftAlone(void) {
  Series series = {n, 0, x}, both[2] = {{n, 0, x}, {n, 0, y}};
  int *seen = NULL;
#pragma omp target data map(series.values[ : n], y)
  {
    CHECK(!omp_target_is_present(&series.values, 0));
#pragma omp target map(from : seen)
    seen = series.values;
    CHECK(seen == x);
#pragma omp target
    {
      int *first = both[0].values;
      both[0].values = both[1].values;
      both[1].values = first;
    }
    CHECK(both[0].values == y && both[1].values == x);
#pragma omp target data map(to : series)
    {
#pragma omp target
      series.values = y;
#pragma omp target
      raise(&series);
    }
  }
  CHECK(rose(y) && x[0] == 1);
}

/// Clang takes `inner.last` to lie after `next`, since its number in its own struct is higher.
static void nestedMembers(void) {
  struct {
    struct {
      int first, middle, last;
    } inner;
    int next;
  } s = {{1, 2, 3}, 4};
#pragma omp target map(s.inner.last, s.next)
  s.inner.last += STEP, s.next += STEP;
#pragma omp target map(s.inner.middle, s.inner.first, s.inner.last)
  s.inner.first += s.inner.middle + s.inner.last;
  CHECK(s.inner.first == 7 && s.inner.last == 4 && s.next == 5);
}

static void twoSections(int *values) {
#pragma omp target map(to : values[1 : 1]) map(values[0 : 1], values[n - 1 : 1])
  values[0] += values[1], values[n - 1] += STEP;
  CHECK(rose(values));
}

int main(void) {
  rose(x), rose(y);
  Series series = {n, 0, x};
  Pair pair = {0, {n, 0, y}, &series};
  onRegion(&series, &pair);
  onDataDirectives(&series, &pair);
  leftAlone();
  nestedMembers();
  twoSections(x);
}
