// Each way in which a kernel can fail stops the program with its cause, though others wait.
// RUN: %offload-cc %s -o %t
// RUN: not --crash %run %t 0 2>&1 | FileCheck %s --check-prefixes=CHECK,ASSERT
// RUN: not --crash %run %t 1 2>&1 | FileCheck %s --check-prefixes=CHECK,ABORT
// RUN: not --crash %run %t 2 2>&1 | FileCheck %s --check-prefixes=CHECK,STACK
// RUN: not --crash %run %t 3 2>&1 | FileCheck %s --check-prefixes=CHECK,POINTER
// RUN: not --crash %run %t 4 2>&1 | FileCheck %s --check-prefixes=CHECK,HEAP
// ABORT: abort was called
// STACK: overflowed a thread's stack {{.*}} raise LIBOMPTARGET_STACK_SIZE
// POINTER: which is not a device function
// HEAP: no room for an allocated variable {{.*}} raise LIBOMPTARGET_HEAP_SIZE
// CHECK-NOT: survived
#include <assert.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#pragma omp begin declare target
void *__kmpc_alloc(int, size_t, void *);
#pragma omp end declare target

static int depth(int left) { return left == 0 ? 0 : depth(left - 1) % 7 + left; }

int main(int argc, char **argv) {
  const long way = strtol(argv[argc - 1], NULL, 10);
  int (*host_only)(const char *) = puts;
  int result = 0;
#pragma omp target teams num_teams(2) thread_limit(8) map(result)
#pragma omp parallel
  {
    if (omp_get_thread_num() == 5 && !omp_is_initial_device()) {
      // ASSERT: failures.c:[[@LINE+1]]: {{.*}}main{{.*}} assertion `way != 0' failed
      assert(way != 0);
      if (way == 1)
        abort();
      result = way == 2   ? depth((int)way << 24)
               : way == 3 ? host_only("")
                          : __kmpc_alloc(0, way << 32, NULL) != NULL;
    }
#pragma omp barrier
  }
  puts("survived");
}
