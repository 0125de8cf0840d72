// The host's traps and rounding mode reach neither a driver's compiler nor a kernel, and survive
// both, as do the program's signal handlers and signal stack.
// RUN: %offload-cc %s -o %t -lm
// RUN: %run env LIBOMPTARGET_SPIRV_CACHE_SIZE=0 POCL_KERNEL_CACHE=0 %t
#define _GNU_SOURCE
#include "check.h"

#include <fenv.h>
#include <math.h>
#include <signal.h>

enum { COUNT = 1 << 16, TRAPS = FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW };

static float quotients[COUNT];

static void onSignal([[maybe_unused]] int number) { _Exit(3); }

int main(void) {
  signal(SIGFPE, onSignal);
  signal(SIGSEGV, onSignal);
  static char ownStack[32 << 10];
  stack_t stack = {.ss_sp = ownStack, .ss_size = sizeof ownStack};
  CHECK(sigaltstack(&stack, NULL) == 0);
  feclearexcept(FE_ALL_EXCEPT);
  CHECK(feenableexcept(TRAPS) != -1 && fesetround(FE_UPWARD) == 0);
  float one = 1;
#pragma omp target teams distribute parallel for map(from : quotients)
  for (int i = 0; i < COUNT; i++)
    quotients[i] = i % 2 == 0 ? one / (one - 1) : one + 0x1p-30F;
  CHECK(fetestexcept(TRAPS) == 0 && fegetexcept() == TRAPS && fegetround() == FE_UPWARD);
  for (int i = 0; i < COUNT; i++)
    CHECK(quotients[i] == (i % 2 == 0 ? INFINITY : 1));
  CHECK(signal(SIGFPE, SIG_DFL) == onSignal && signal(SIGSEGV, SIG_DFL) == onSignal);
  CHECK(sigaltstack(NULL, &stack) == 0 && stack.ss_sp == ownStack);
}
