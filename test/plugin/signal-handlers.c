// A thread keeps installing handlers while a driver compiles, and each stays until it installs the
// next. In a program that may fork, the driver also starts meanwhile.
// The stand-in for Level Zero opens a CPU driver itself, unseen until it has started.
// UNSUPPORTED: level-zero
// RUN: %offload-cc %s -o %t && %offload-cc -DMAY_FORK %s -o %t.late
// RUN: %run env LIBOMPTARGET_SPIRV_CACHE_SIZE=0 POCL_KERNEL_CACHE=0 %t
// RUN: %run %t.late
#define _GNU_SOURCE
#include "check.h"

#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_int isDone;

static void first([[maybe_unused]] int number) { _Exit(3); }
static void second([[maybe_unused]] int number) { _Exit(4); }

static void *swapHandlers([[maybe_unused]] void *unused) {
  const int numbers[] = {SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGFPE, SIGSEGV, SIGWINCH};
  const sighandler_t handlers[] = {first, second};
  for (int round = 0, isLast = 0; !isLast; round++, usleep(200)) {
    isLast = isDone;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
      CHECK(signal(numbers[i], handlers[round % 2]) == handlers[1 - round % 2] || round == 0);
  }
  return NULL;
}

int main([[maybe_unused]] int argc, [[maybe_unused]] char **argv) {
#ifdef MAY_FORK
  if (argc > 1)
    return fork();
#endif
  pthread_t swapper;
  CHECK(pthread_create(&swapper, NULL, swapHandlers, NULL) == 0);
  int ranOnDevice = 0;
#pragma omp target map(ranOnDevice)
  ranOnDevice = !omp_is_initial_device();
  isDone = 1;
  CHECK(pthread_join(swapper, NULL) == 0 && ranOnDevice);
}
