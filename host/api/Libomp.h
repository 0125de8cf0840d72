// What we call in libomp, beyond omp.h.
#pragma once

#include "host/api/Abi.h"

#pragma GCC visibility push(default)
#include <omp.h>

namespace ompspirv {

/// `kmp_task_t`. The task's private data follows it.
struct LibompTask {
  void *shareds;
  int32_t (*routine)(int32_t thread, LibompTask *task);
  int32_t part;
  std::array<void *, 2> reserved;
};

/// `kmp_depend_info_t`. An `omp_depend_t` points to an array of them, whose length is the `address`
/// of the one before.
struct LibompDependence {
  intptr_t address;
  size_t size;
  uint8_t flags;
};

extern "C" {
int32_t __kmpc_global_thread_num(const Ident *location);
void __kmpc_serialized_parallel(const Ident *location, int32_t thread);
void __kmpc_end_serialized_parallel(const Ident *location, int32_t thread);
LibompTask *__kmpc_omp_target_task_alloc(const Ident *location, int32_t thread, int32_t flags,
                                         size_t taskBytes, size_t sharedsBytes,
                                         decltype(LibompTask::routine) routine, int64_t device);
int32_t __kmpc_omp_task_with_deps(const Ident *location, int32_t thread, LibompTask *task,
                                  int32_t count, LibompDependence *dependences,
                                  int32_t unaliasedCount, LibompDependence *unaliased);
void __kmpc_omp_wait_deps(const Ident *location, int32_t thread, int32_t count,
                          LibompDependence *dependences, int32_t unaliasedCount,
                          LibompDependence *unaliased);
}

} // namespace ompspirv

#pragma GCC visibility pop
