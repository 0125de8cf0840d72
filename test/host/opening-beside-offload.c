// One thread opens and closes a library that offloads from its constructor and destructor, and so
// holds the loader's lock. Meanwhile another starts the driver, opens the device, and builds
// kernels, one of them with data that the library maps too.
// RUN: %offload-cc -fPIC -shared -DLIBRARY %s -o %t.so
// RUN: %offload-cc -rdynamic %s -o %t
// RUN: %run env LIBOMPTARGET_SPIRV_CACHE_SIZE=0 %t %t.so
#include "check.h"

#include <dlfcn.h>
#include <omp.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

extern int table[2];
void letOtherThreadRun(void);

#define OFFLOAD()                                                                                  \
  do {                                                                                             \
    int sum = 0;                                                                                   \
    _Pragma("omp target map(to : table) map(from : sum)") sum =                                    \
        table[0] + table[1] + omp_is_initial_device();                                             \
    CHECK(sum == 7);                                                                               \
  } while (0)

#ifdef LIBRARY
static void finish(void) {
  letOtherThreadRun();
  OFFLOAD();
}

__attribute__((constructor)) static void start(void) {
  letOtherThreadRun();
  OFFLOAD();
  atexit(finish);
}
#else
int table[2] = {3, 4};
static sem_t turn;

void letOtherThreadRun(void) {
  sem_post(&turn);
  usleep(50000);
}

static void *offloadInTurns([[maybe_unused]] void *unused) {
  sem_wait(&turn);
  OFFLOAD();
  sem_wait(&turn);
  OFFLOAD();
  sem_wait(&turn);
  OFFLOAD();
  return NULL;
}

int main(int argc, char **argv) {
  pthread_t thread;
  CHECK(argc == 2 && sem_init(&turn, 0, 0) == 0);
  CHECK(pthread_create(&thread, NULL, offloadInTurns, NULL) == 0);
  for (int round = 0; round < 2; round++) {
    void *library = dlopen(argv[1], RTLD_NOW);
    CHECK(library);
    usleep(50000);
    CHECK(dlclose(library) == 0);
  }
  CHECK(pthread_join(thread, NULL) == 0);
}
#endif
