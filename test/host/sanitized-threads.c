// Sixteen threads offload at once through a host library and a plugin that are built with each
// sanitizer. The drivers are not, and they leak a little, so what they do is left unchecked.
// REQUIRES: libfuzzer && (intel-cpu || level-zero)
// DEFINE: %{sanitizer} =
// DEFINE: %{flags} =
// DEFINE: %{check} = %offload-cc -fsanitize=%{flags} -rpath %build/test/host/%{sanitizer} %s -o %t && \
// DEFINE:   ldd %t | grep test/host/%{sanitizer}/libomptarget && \
// DEFINE:   %run env TSAN_OPTIONS=ignore_noninstrumented_modules=1 ASAN_OPTIONS=detect_leaks=0 %t
// REDEFINE: %{sanitizer} = thread
// REDEFINE: %{flags} = thread
// RUN: %{check}
// REDEFINE: %{sanitizer} = address
// REDEFINE: %{flags} = address,undefined
// RUN: %{check}
#include "check.h"

#include <omp.h>
#include <pthread.h>

enum { THREADS = 16, ROUNDS = 20, SMALL = 64, LARGE = 100000 };
static int weights[SMALL];

static void *offload(void *data) {
  int *values = data;
  for (int round = 0; round < ROUNDS; round++) {
    const int count = round % 4 == 0 ? LARGE : SMALL, steps[2] = {1, 1};
    int *offset = omp_target_alloc(sizeof round, 0);
    CHECK(!omp_target_memcpy(offset, &round, sizeof round, 0, 0, 0, -1));
    long sum = 0;
#pragma omp target teams distribute parallel for map(to : weights) map(values[0 : count])          \
    firstprivate(steps) is_device_ptr(offset) reduction(+ : sum)
    for (int i = 0; i < count; i++) {
      values[i] += steps[i % 2] + omp_is_initial_device();
      sum += weights[i % SMALL] + *offset;
    }
    CHECK(sum == (1L + round) * count && values[0] == round + 1);
    omp_target_free(offset, 0);
  }
  return NULL;
}

int main(void) {
  static int values[THREADS][LARGE];
  for (int i = 0; i < SMALL; i++)
    weights[i] = 1;
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    CHECK(pthread_create(&threads[i], NULL, offload, values[i]) == 0);
  for (int i = 0; i < THREADS; i++)
    CHECK(pthread_join(threads[i], NULL) == 0 && values[i][LARGE - 1] == ROUNDS / 4);
}
