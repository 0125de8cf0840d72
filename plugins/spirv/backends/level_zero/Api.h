#pragma once

#include <level_zero/ze_api.h>

#include <optional>
#include <string>
#include <string_view>

namespace ompspirv::level_zero {

#define OMP_SPIRV_LEVEL_ZERO_FUNCTIONS(X)                                                          \
  X(zeInit)                                                                                        \
  X(zeDriverGet)                                                                                   \
  X(zeDriverGetProperties)                                                                         \
  X(zeDriverGetExtensionProperties)                                                                \
  X(zeDeviceGet)                                                                                   \
  X(zeDeviceGetSubDevices)                                                                         \
  X(zeDeviceGetProperties)                                                                         \
  X(zeDeviceGetComputeProperties)                                                                  \
  X(zeDeviceGetModuleProperties)                                                                   \
  X(zeDeviceGetCommandQueueGroupProperties)                                                        \
  X(zeDeviceGetMemoryProperties)                                                                   \
  X(zeDeviceGetMemoryAccessProperties)                                                             \
  X(zeDevicePciGetPropertiesExt)                                                                   \
  X(zeContextCreate)                                                                               \
  X(zeMemAllocDevice)                                                                              \
  X(zeMemAllocHost)                                                                                \
  X(zeMemAllocShared)                                                                              \
  X(zeMemFree)                                                                                     \
  X(zeModuleCreate)                                                                                \
  X(zeModuleDestroy)                                                                               \
  X(zeModuleGetNativeBinary)                                                                       \
  X(zeModuleBuildLogGetString)                                                                     \
  X(zeModuleBuildLogDestroy)                                                                       \
  X(zeKernelCreate)                                                                                \
  X(zeKernelDestroy)                                                                               \
  X(zeKernelGetProperties)                                                                         \
  X(zeKernelSetIndirectAccess)                                                                     \
  X(zeKernelSetGroupSize)                                                                          \
  X(zeKernelSetArgumentValue)                                                                      \
  X(zeCommandListCreateImmediate)                                                                  \
  X(zeCommandListAppendMemoryCopy)                                                                 \
  X(zeCommandListAppendMemoryFill)                                                                 \
  X(zeCommandListAppendLaunchKernel)                                                               \
  X(zeCommandListAppendBarrier)                                                                    \
  X(zeEventPoolCreate)                                                                             \
  X(zeEventCreate)                                                                                 \
  X(zeEventHostSynchronize)                                                                        \
  X(zeEventQueryStatus)                                                                            \
  X(zeEventHostReset)                                                                              \
  X(zeEventQueryKernelTimestamp)

struct LevelZeroApi {
  /// Throws `Error` if the loader is not installed.
  static LevelZeroApi load();

#define DECLARE(name) decltype(&::name) name = nullptr; // NOLINT(bugprone-macro-parentheses)
  OMP_SPIRV_LEVEL_ZERO_FUNCTIONS(DECLARE)
#undef DECLARE
};

/// Throws `Error` unless the code is ZE_RESULT_SUCCESS.
void check(ze_result_t code, std::string_view call, std::string_view device,
           std::string_view log = {});

/// A group of like hardware queues.
struct Engine {
  uint32_t ordinal = 0;
  uint32_t queues = 1;
};

/// What the context, streams and programs of one device share.
struct LevelZeroTarget {
  void check(ze_result_t code, std::string_view call, std::string_view log = {}) const {
    level_zero::check(code, call, name, log);
  }

  LevelZeroApi api;
  ze_driver_handle_t driver = nullptr;
  ze_device_handle_t device = nullptr;
  ze_context_handle_t context = nullptr; ///< Once the device is open.
  std::string name;
  std::string buildOptions;
  ze_device_properties_t properties{ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES, nullptr,
                                    ZE_DEVICE_TYPE_GPU};
  uint32_t maxThreads = 1;
  Engine computeEngine;
  std::optional<Engine> copyEngine;
  bool allowsLargeAllocations = false;
};

} // namespace ompspirv::level_zero
