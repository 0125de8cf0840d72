#pragma once

#include "common/Error.h"
#include "omp-spirv/rtl.h"

// clang-format off
#define OMP_SPIRV_PLUGIN_FUNCTIONS(X)                                                              \
  X(version) X(last_error) X(init_plugin) X(skipped_driver) X(get_device_info)                     \
  X(is_plugin_binary) X(load_shared_binary) X(unload_binary) X(get_global) X(get_function)         \
  X(build_kernel) X(get_host_arguments) X(data_alloc) X(data_delete) X(data_lock) X(data_unlock)   \
  X(talks_to_host) X(get_address_arguments) X(get_read_only_arguments) X(is_device_memory)         \
  X(acquire_queue) X(release_queue) X(get_native_handles)                                          \
  X(data_submit) X(data_retrieve) X(data_copy) X(data_fill) X(launch_kernel) X(synchronize)      \
  X(get_kernel_info) X(acquire_timed_queue) X(get_ticket) X(poll_ticket) X(record_event)          \
  X(poll_event) X(wait_for_event) X(follow_event) X(get_elapsed_time) X(release_event)             \
  X(enable_profiling) X(get_timing) X(describe_kernel) X(watch_crashes) X(get_latest_pointer)     \
  X(announce_binary)
// clang-format on

namespace ompspirv {

/// The functions of rtl.h, without their prefix.
struct PluginApi {
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator
#define OMP_SPIRV_DECLARE(name) decltype(&__tgt_rtl_##name) name;
  OMP_SPIRV_PLUGIN_FUNCTIONS(OMP_SPIRV_DECLARE)
#undef OMP_SPIRV_DECLARE

  void check(int32_t status) const {
    if (status != 0)
      throw Error(last_error());
  }
};

/// Opens the plugin that lies beside this library. The unit tests link a definition of their own.
PluginApi loadPlugin();

} // namespace ompspirv
