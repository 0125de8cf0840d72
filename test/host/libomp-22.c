// Debian 12 runs programs with libomp 19. The real 22 calls into us at more places: at barriers and
// waits, for allocators, and for the names of devices.
// RUN: %offload-cc %s -o %t
// RUN: %run env LD_PRELOAD=%deps/libomp/runtime/libomp.so.5 %t
#define _GNU_SOURCE
#include "check.h"

#include <dlfcn.h>
#include <omp.h>
#include <string.h>

enum { COUNT = 4 };

int main(void) {
  Dl_info libomp;
  CHECK(dladdr(dlsym(RTLD_DEFAULT, "__kmpc_fork_call"), &libomp));
  CHECK(strstr(libomp.dli_fname, "/libomp/runtime/"));

  int values[COUNT] = {0};
#pragma omp target map(values)
  values[0] = !omp_is_initial_device();
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp taskgroup
    for (int i = 1; i < COUNT; i++) {
#pragma omp target nowait map(values) depend(in : values[i - 1]) depend(out : values[i])
      values[i] = values[i - 1] * 2;
    }
#pragma omp taskwait
  }
  CHECK(values[COUNT - 1] == 8);

  CHECK(omp_get_initial_device() == omp_get_num_devices() && omp_get_num_devices() > 0);
  CHECK(omp_get_device_from_uid(omp_get_uid_from_device(0)) == 0);

  int *shared = omp_alloc(sizeof *shared, llvm_omp_target_shared_mem_alloc);
  *shared = 1;
#pragma omp target is_device_ptr(shared)
  *shared += 1;
  CHECK(*shared == 2);
  omp_free(shared, llvm_omp_target_shared_mem_alloc);

  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object) nowait
#pragma omp taskwait
  CHECK(omp_get_interop_int(object, omp_ipr_device_num, NULL) == 0);
#pragma omp interop destroy(object)
}
