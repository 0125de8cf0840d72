// EXPECT(condition) is a check in device code. It only notes the line, so that it leaves a kernel's
// mode as it is. The host calls VERIFY() after each region.
#pragma once

#include "check.h"

#include <omp.h>

#pragma omp begin declare target
int failed_line, checked_on_device; // NOLINT(misc-definitions-in-headers): a test is one file.

static inline void expect(int holds, int line) {
  if (!omp_is_initial_device()) {
#pragma omp atomic write
    checked_on_device = 1;
  }
  if (!holds) {
#pragma omp atomic write
    failed_line = line;
  }
}
#pragma omp end declare target

static inline int device_agrees(void) {
#pragma omp target update from(failed_line, checked_on_device)
  if (failed_line != 0)
    fprintf(stderr, "the expectation at line %d failed\n", failed_line);
  const int agrees = checked_on_device && failed_line == 0;
  checked_on_device = 0;
#pragma omp target update to(checked_on_device)
  return agrees;
}

#define EXPECT(...) expect((__VA_ARGS__) ? 1 : 0, __LINE__)
#define VERIFY() CHECK(device_agrees())
