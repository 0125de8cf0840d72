#pragma once

#include "check.h"

#include <hip/hip_runtime.h>

#define OK(call) CHECK((call) == hipSuccess)
/// The call must fail with that code, and leave it as the last error, once.
#define FAILS(call, code)                                                                          \
  CHECK((call) == (code) && hipGetLastError() == (code) && hipGetLastError() == hipSuccess)

/// CHECK for kernels. `finish` fails the test with the line of a condition that did not hold.
#define EXPECT(...)                                                                                \
  ((__VA_ARGS__) ? atomicAdd(&expectations, 1) : atomicExch(&failedLine, __LINE__))
static __device__ int expectations, failedLine;

static inline void finish() {
  int line = -1, count = 0;
  OK(hipGetLastError());
  OK(hipMemcpyFromSymbol(&line, HIP_SYMBOL(failedLine), sizeof line));
  OK(hipMemcpyFromSymbol(&count, HIP_SYMBOL(expectations), sizeof count));
  if (line != 0)
    fprintf(stderr, "a kernel's check failed at line %d\n", line);
  CHECK(line == 0 && count != 0);
}
