// Offloading at the edges of a process's life. With no caches, so that drivers compile there too.
// RUN: %offload-cxx %s -o %t
// RUN: %run env LIBOMPTARGET_SPIRV_CACHE_SIZE=0 POCL_KERNEL_CACHE=0 %t late | grep -x 'destructor 11'
// RUN: %run %t busy 2>&1 | count 0
// A program that may fork starts the drivers at their first use, and any other before `main`.
// RUN: %offload-cxx -Dfork=getpid %s -o %t.no-fork
// RUN: %run env LIBOMPTARGET_SPIRV_CACHE_SIZE=0 POCL_KERNEL_CACHE=0 %t.no-fork late | grep -x 'destructor 11'
// RUN: %run %t early-fork | grep -cx 'destructor 11' | grep -x 3
// RUN: %run %t fork 2>&1 | FileCheck %s
// CHECK: a child of fork cannot offload
// CHECK: parent 2
#include "check.h"

#include <csignal>
#include <omp.h>
#include <string_view>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

static int total = 0;

static void addOne(int &value) {
#pragma omp target map(value)
  value += 1 + omp_is_initial_device();
}

// Made before the first kernel is built, so destroyed after whatever that build made.
static struct Late {
  bool armed = false;
  ~Late() {
    if (!armed)
      return;
#pragma omp target map(total)
    total += 10 + omp_is_initial_device();
    printf("destructor %d\n", total);
  }
} late;

static void exitWithWorkInFlight() {
  std::thread([] {
    for (int value = 0, expected = 1;; expected++) {
      addOne(value);
      CHECK(value == expected);
    }
  }).detach();
  std::thread([] {
    for (int value = 0, copy = 0;; value++) {
      void *block = omp_target_alloc(sizeof value, 0);
      CHECK(!omp_target_memcpy(block, &value, sizeof value, 0, 0, 0, -1));
      CHECK(!omp_target_memcpy(&copy, block, sizeof value, 0, 0, -1, 0) && copy == value);
      omp_target_free(block, 0);
    }
  }).detach();
  static long sums[32];
  for (long &sum : sums) {
#pragma omp target nowait map(sum)
    for (int i = 0; i < 100000; i++)
      sum = sum % 1000 * 31 + i;
  }
  usleep(2000);
  exit(0);
}

static int runChild(bool offloads) {
  const pid_t child = fork();
  if (child == 0) {
    if (offloads)
      addOne(total);
    exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

int main(int, char **argv) {
  const std::string_view mode = argv[1];
  late.armed = mode == "late" || mode == "early-fork";
  if (mode == "early-fork") {
    CHECK(runChild(true) == 0);
    int threads = 0;
#pragma omp parallel num_threads(2) reduction(+ : threads)
    threads++;
    CHECK(threads == 2 && runChild(true) == 0);
  }
  addOne(total);
  if (mode == "busy")
    exitWithWorkInFlight();
  if (mode == "fork") {
    CHECK(runChild(false) == 0);
    CHECK(WTERMSIG(runChild(true)) == SIGABRT);
    addOne(total);
    printf("parent %d\n", total);
  }
}
