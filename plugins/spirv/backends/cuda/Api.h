// What the plugin uses of the CUDA driver API beyond the part that HIP has too.
#pragma once

#include "backends/module_api/Api.h"

namespace ompspirv::cuda {

using namespace module_api;

using LinkHandle = struct OpaqueLink *;
using GraphHandle = struct OpaqueGraph *;
using NodeHandle = struct OpaqueNode *;
using ExecutableGraphHandle = struct OpaqueExecutableGraph *;

enum class DeviceAttribute : int {
  MaxThreadsPerBlock = 1,
  WarpSize = 10,
  Multiprocessors = 16,
  PciBus = 33,
  PciDevice = 34,
  PciDomain = 50,
  ComputeCapabilityMajor = 75,
  ComputeCapabilityMinor = 76,
  PageableMemoryAccess = 88,
  MaxSharedMemoryOptIn = 97,
};

enum class JitOption : int { ErrorLog = 5, ErrorLogBytes = 6 };
enum class JitInput : int { Ptx = 1 };

/// X(name, suffix of the symbol, parameters...)
#define OMP_SPIRV_CUDA_FUNCTIONS(X)                                                                \
  X(cuGetErrorName, "", Result code, const char **name)                                            \
  X(cuDeviceGetName, "", char *name, int capacity, DeviceHandle device)                            \
  X(cuDeviceGetUuid, "_v2", uint8_t *uuid, DeviceHandle device)                                    \
  X(cuDeviceTotalMem, "_v2", size_t *bytes, DeviceHandle device)                                   \
  X(cuDeviceGetAttribute, "", int *value, DeviceAttribute attribute, DeviceHandle device)          \
  X(cuCtxGetCurrent, "", ContextHandle *context)                                                   \
  X(cuCtxSetCurrent, "", ContextHandle context)                                                    \
  X(cuMemcpyAsync, "", void *to, const void *from, size_t bytes, StreamHandle stream)              \
  X(cuLinkCreate, "_v2", unsigned count, JitOption *options, void **values, LinkHandle *link)      \
  X(cuLinkAddData, "_v2", LinkHandle link, JitInput type, void *data, size_t bytes,                \
    const char *name, unsigned count, JitOption *options, void **values)                           \
  X(cuLinkComplete, "", LinkHandle link, void **cubin, size_t *bytes)                              \
  X(cuLinkDestroy, "", LinkHandle link)                                                            \
  X(cuFuncSetAttribute, "", FunctionHandle function, FunctionAttribute attribute, int value)       \
  X(cuGraphCreate, "", GraphHandle *graph, unsigned flags)                                         \
  X(cuGraphDestroy, "", GraphHandle graph)                                                         \
  X(cuGraphAddKernelNode, "", NodeHandle *node, GraphHandle graph, const NodeHandle *after,        \
    size_t count, const LaunchParameters *parameters)                                              \
  X(cuGraphInstantiateWithFlags, "", ExecutableGraphHandle *executable, GraphHandle graph,         \
    unsigned long long flags)                                                                      \
  X(cuGraphExecDestroy, "", ExecutableGraphHandle executable)                                      \
  X(cuGraphExecKernelNodeSetParams, "", ExecutableGraphHandle executable, NodeHandle node,         \
    const LaunchParameters *parameters)                                                            \
  X(cuGraphLaunch, "", ExecutableGraphHandle executable, StreamHandle stream)

struct CudaApi : ModuleApi {
  /// Throws `Error` if the driver is not installed.
  static CudaApi load();

#define DECLARE(name, suffix, ...) DriverFunction<Result(__VA_ARGS__)> name{#name};
  OMP_SPIRV_CUDA_FUNCTIONS(DECLARE)
#undef DECLARE
};

} // namespace ompspirv::cuda
