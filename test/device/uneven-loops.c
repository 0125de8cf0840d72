// Neighbouring threads go round a loop, and past its only exit, a different number of times each.
// RUN: %offload-cc %s -o %t
// RUN: %run %t > %t.out
// RUN: awk '$2 == substr("the-letters-of-a-longer-text", $1 % 27 + 1) && $3 == "device"' %t.out | \
// RUN:   sort -u | count 300
#include "check.h"

#include <omp.h>

enum { COUNT = 300, LENGTH = 27 };

#pragma omp begin declare target
static const char letters[] = "the-letters-of-a-longer-text";

static long paddedSize(const char *text, unsigned long limit) {
  long size = 0;
  for (unsigned long at = 0;; at++) {
    const int ends = at >= limit || text[at] == 0;
    if (ends || at % 8 == 7) {
      size += 8;
      if (ends)
        return size;
    }
  }
}

static long findDash(const char *text, long wanted) {
  long seen = 0;
  for (long at = 0;; at = at == LENGTH ? 0 : at + 1)
    if (text[at] == '-' && ++seen == wanted)
      return at;
}
#pragma omp end declare target

int main(int argc, [[maybe_unused]] char **argv) {
  const unsigned long limit = 20 + argc;
  long sizes[COUNT];
  long dashes[COUNT];
#pragma omp target teams distribute parallel for map(from : sizes, dashes)
  for (int i = 0; i < COUNT; i++) {
    sizes[i] = paddedSize(letters + i % LENGTH, limit);
    dashes[i] = findDash(letters, argc + i % 7);
    printf("%d %s %s\n", i, letters + i % LENGTH, omp_is_initial_device() ? "host" : "device");
  }
  for (int i = 0; i < COUNT; i++) {
    CHECK(sizes[i] == paddedSize(letters + i % LENGTH, limit));
    CHECK(dashes[i] == findDash(letters, argc + i % 7));
  }
}
