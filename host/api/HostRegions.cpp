// The clang plugin calls these round the host's version of a target region, which must not take
// part in the team of the thread that meets it.
#include "host/api/Libomp.h"

using namespace ompspirv;

namespace {

/// libomp reads the second number as flags. 2 says that a C compiler made the call.
const Ident nowhere{{0, 2, 0, 0}, ";unknown;unknown;0;0;;"};

} // namespace

#pragma GCC visibility push(default)
extern "C" {

void __tgt_spirv_enter_host_region() {
  if (omp_get_level() > 0)
    __kmpc_serialized_parallel(&nowhere, __kmpc_global_thread_num(&nowhere));
}

void __tgt_spirv_leave_host_region() {
  if (omp_get_level() > 0)
    __kmpc_end_serialized_parallel(&nowhere, __kmpc_global_thread_num(&nowhere));
}
}
#pragma GCC visibility pop
