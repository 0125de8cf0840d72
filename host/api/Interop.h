#pragma once

#include "host/api/Libomp.h"

namespace ompspirv {

struct InteropDependences {
  const Ident *location;
  int32_t thread;
  int32_t count;
  LibompDependence *list;

  void wait() const {
    if (count > 0)
      __kmpc_omp_wait_deps(location, thread, count, list, 0, nullptr);
  }
};

/// An object for one of the stock library's devices; omp_interop_none if that has none to give.
omp_interop_t makeStockInterop(const InteropDependences &dependences, int32_t type,
                               int32_t stockNumber);

OMP_SPIRV_EXPORT void __tgt_interop_use(const Ident *location, int32_t thread,
                                        omp_interop_t *object, int32_t device,
                                        int32_t dependenceCount, LibompDependence *dependences,
                                        int32_t nowait);
OMP_SPIRV_EXPORT void __tgt_interop_destroy(const Ident *location, int32_t thread,
                                            omp_interop_t *object, int32_t device,
                                            int32_t dependenceCount, LibompDependence *dependences,
                                            int32_t nowait);

} // namespace ompspirv
