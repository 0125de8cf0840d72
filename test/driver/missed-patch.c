// If the plugin cannot patch clang's target, the compile says so. Here, the system refuses.
// RUN: %stock-clang -shared -fPIC -DREFUSE %s -o %t.so
// RUN: %offload-cc -c %s -o %t.o
// RUN: (export LD_PRELOAD=%t.so; ! %offload-cc -c %s -o %t.o) 2>&1 | FileCheck %s
// CHECK: omp-spirv cannot enable __int128 for the device, since mprotect failed: Permission
#include <errno.h>
#include <stddef.h>

#ifdef REFUSE
int mprotect([[maybe_unused]] void *start, [[maybe_unused]] size_t size,
             [[maybe_unused]] int access) {
  errno = EACCES;
  return -1;
}
#endif
