// The entry points that clang calls for target directives.
#pragma once

#include "host/api/Abi.h"

namespace ompspirv {

#define OMP_SPIRV_DATA_PARAMETERS                                                                  \
  const Ident *location, int64_t device, int32_t count, char **bases, char **begins,               \
      const int64_t *sizes, const uint64_t *types, const char *const *names, const Mapper *mappers

OMP_SPIRV_EXPORT void __tgt_register_lib(const BinaryDescriptor *descriptor);
OMP_SPIRV_EXPORT void __tgt_unregister_lib(const BinaryDescriptor *descriptor);

/// Returns 0 if the region ran; otherwise the caller runs it on the host.
OMP_SPIRV_EXPORT int32_t __tgt_target_kernel(const Ident *location, int64_t device, int32_t teams,
                                             int32_t threads, const void *region,
                                             KernelArguments *arguments);

/// The clang plugin passes the value of each `device` clause through this. There -1 is the host.
OMP_SPIRV_EXPORT int64_t __tgt_spirv_device_number(int64_t number);

OMP_SPIRV_EXPORT void __tgt_target_data_begin_mapper(OMP_SPIRV_DATA_PARAMETERS);
OMP_SPIRV_EXPORT void __tgt_target_data_end_mapper(OMP_SPIRV_DATA_PARAMETERS);
OMP_SPIRV_EXPORT void __tgt_target_data_update_mapper(OMP_SPIRV_DATA_PARAMETERS);

/// Clang calls these inside a task that libomp runs on a helper thread once its dependences are
/// met, so they block like the others. Their four further arguments are unused.
OMP_SPIRV_EXPORT void __tgt_target_data_begin_nowait_mapper(OMP_SPIRV_DATA_PARAMETERS);
OMP_SPIRV_EXPORT void __tgt_target_data_end_nowait_mapper(OMP_SPIRV_DATA_PARAMETERS);
OMP_SPIRV_EXPORT void __tgt_target_data_update_nowait_mapper(OMP_SPIRV_DATA_PARAMETERS);

/// The clang plugin calls these four in place of the plain forms where their work may stay queued.
/// The thread then does nothing that could tell before it calls one of them again, or the wait.
OMP_SPIRV_EXPORT int32_t __tgt_spirv_queue_kernel(const Ident *location, int64_t device,
                                                  int32_t teams, int32_t threads,
                                                  const void *region, KernelArguments *arguments);
OMP_SPIRV_EXPORT void __tgt_spirv_queue_data_begin(OMP_SPIRV_DATA_PARAMETERS);
OMP_SPIRV_EXPORT void __tgt_spirv_queue_data_end(OMP_SPIRV_DATA_PARAMETERS);
OMP_SPIRV_EXPORT void __tgt_spirv_queue_data_update(OMP_SPIRV_DATA_PARAMETERS);
OMP_SPIRV_EXPORT void __tgt_spirv_wait();

OMP_SPIRV_EXPORT int64_t __tgt_mapper_num_components(void *handle);
OMP_SPIRV_EXPORT void __tgt_push_mapper_component(void *handle, char *base, char *begin,
                                                  int64_t size, uint64_t type, const char *name);

} // namespace ompspirv
