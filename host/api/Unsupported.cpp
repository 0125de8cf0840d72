// The stock library's entry points that clang 22 does not call for OpenMP. A program that reaches
// one learns which, rather than failing to load.
#include "host/tracing/Report.h"

namespace {
constexpr const char *olderClang = "only a clang older than 22 calls it; rebuild with clang 22";
constexpr const char *newerClang = "only a clang newer than 22 calls it; rebuild with clang 22";
constexpr const char *replay = "recording and replaying kernels needs LLVM's own libomptarget";
constexpr const char *cuda = "CUDA and HIP source needs LLVM's own libomptarget";
constexpr const char *callback = "wait with `#pragma omp interop use` instead";
} // namespace

#define OMP_SPIRV_REFUSE(name, reason)                                                             \
  OMP_SPIRV_EXPORT void name() {                                                                   \
    ompspirv::stop(ompspirv::concat(#name " is not supported: ", reason));                         \
  }

OMP_SPIRV_REFUSE(__kmpc_push_target_tripcount, olderClang)
OMP_SPIRV_REFUSE(__kmpc_push_target_tripcount_mapper, olderClang)
OMP_SPIRV_REFUSE(__tgt_register_requires, olderClang)
OMP_SPIRV_REFUSE(__tgt_target, olderClang)
OMP_SPIRV_REFUSE(__tgt_target_mapper, olderClang)
OMP_SPIRV_REFUSE(__tgt_target_nowait, olderClang)
OMP_SPIRV_REFUSE(__tgt_target_nowait_mapper, olderClang)
OMP_SPIRV_REFUSE(__tgt_target_teams, olderClang)
OMP_SPIRV_REFUSE(__tgt_target_teams_mapper, olderClang)
OMP_SPIRV_REFUSE(__tgt_target_teams_nowait, olderClang)
OMP_SPIRV_REFUSE(__tgt_target_teams_nowait_mapper, olderClang)
OMP_SPIRV_REFUSE(__tgt_target_kernel_nowait, olderClang)
OMP_SPIRV_REFUSE(__tgt_target_data_begin, olderClang)
OMP_SPIRV_REFUSE(__tgt_target_data_begin_nowait, olderClang)
OMP_SPIRV_REFUSE(__tgt_target_data_end, olderClang)
OMP_SPIRV_REFUSE(__tgt_target_data_end_nowait, olderClang)
OMP_SPIRV_REFUSE(__tgt_target_data_update, olderClang)
OMP_SPIRV_REFUSE(__tgt_target_data_update_nowait, olderClang)

OMP_SPIRV_REFUSE(__tgt_interop_get, newerClang)
OMP_SPIRV_REFUSE(__tgt_interop_release, newerClang)
OMP_SPIRV_REFUSE(__tgt_interop_use60, newerClang)
OMP_SPIRV_REFUSE(ompx_interop_add_completion_callback, callback)

OMP_SPIRV_REFUSE(__tgt_activate_record_replay, replay)
OMP_SPIRV_REFUSE(__tgt_target_kernel_replay, replay)

OMP_SPIRV_REFUSE(__llvmPopCallConfiguration, cuda)
OMP_SPIRV_REFUSE(__llvmPushCallConfiguration, cuda)
OMP_SPIRV_REFUSE(llvmLaunchKernel, cuda)
