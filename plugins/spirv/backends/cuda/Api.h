// The part of the CUDA driver API that the plugin uses, declared here so that building needs no
// CUDA toolkit. Device addresses are 64 bits wide and unified, so they pass as pointers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace ompspirv::cuda {

using Result = int;
using DeviceHandle = int;
using ContextHandle = struct OpaqueContext *;
using StreamHandle = struct OpaqueStream *;
using EventHandle = struct OpaqueEvent *;
using LinkHandle = struct OpaqueLink *;
using ModuleHandle = struct OpaqueModule *;
using FunctionHandle = struct OpaqueFunction *;
using GraphHandle = struct OpaqueGraph *;
using NodeHandle = struct OpaqueNode *;
using ExecutableGraphHandle = struct OpaqueExecutableGraph *;

struct KernelNodeParameters {
  FunctionHandle function;
  std::array<unsigned, 3> groups;
  std::array<unsigned, 3> groupSize;
  unsigned sharedBytes;
  void **arguments;
  void **extra;
};

inline constexpr Result success = 0;
inline constexpr Result outOfMemory = 2;
inline constexpr Result deinitialized = 4;
inline constexpr Result noDevice = 100;
inline constexpr Result notReady = 600;
inline constexpr Result alreadyRegistered = 712;
inline constexpr Result notSupported = 801;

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

enum class FunctionAttribute : int {
  MaxThreads = 0,
  StaticSharedBytes = 1,
  MaxDynamicSharedBytes = 8
};
enum class JitOption : int { ErrorLog = 5, ErrorLogBytes = 6 };
enum class JitInput : int { Ptx = 1 };

inline constexpr unsigned nonBlockingStream = 1;
inline constexpr unsigned eventWithoutTiming = 2;
inline constexpr unsigned attachGlobal = 1;
inline constexpr unsigned portableAndMapped = 1 | 2;

/// X(name, suffix of the symbol, parameters...)
#define OMP_SPIRV_CUDA_FUNCTIONS(X)                                                                \
  X(cuInit, "", unsigned flags)                                                                    \
  X(cuGetErrorName, "", Result code, const char **name)                                            \
  X(cuDriverGetVersion, "", int *version)                                                          \
  X(cuDeviceGetCount, "", int *count)                                                              \
  X(cuDeviceGet, "", DeviceHandle *device, int ordinal)                                            \
  X(cuDeviceGetName, "", char *name, int capacity, DeviceHandle device)                            \
  X(cuDeviceGetUuid, "_v2", uint8_t *uuid, DeviceHandle device)                                    \
  X(cuDeviceTotalMem, "_v2", size_t *bytes, DeviceHandle device)                                   \
  X(cuDeviceGetAttribute, "", int *value, DeviceAttribute attribute, DeviceHandle device)          \
  X(cuDevicePrimaryCtxRetain, "", ContextHandle *context, DeviceHandle device)                     \
  X(cuCtxGetCurrent, "", ContextHandle *context)                                                   \
  X(cuCtxSetCurrent, "", ContextHandle context)                                                    \
  X(cuMemAlloc, "_v2", void **address, size_t bytes)                                               \
  X(cuMemAllocManaged, "", void **address, size_t bytes, unsigned flags)                           \
  X(cuMemHostAlloc, "", void **address, size_t bytes, unsigned flags)                              \
  X(cuMemFree, "_v2", void *address)                                                               \
  X(cuMemFreeHost, "", void *address)                                                              \
  X(cuMemHostRegister, "_v2", void *address, size_t bytes, unsigned flags)                         \
  X(cuMemHostUnregister, "", void *address)                                                        \
  X(cuMemcpyAsync, "", void *to, const void *from, size_t bytes, StreamHandle stream)              \
  X(cuMemsetD8Async, "", void *to, uint8_t byte, size_t bytes, StreamHandle stream)                \
  X(cuStreamCreate, "", StreamHandle *stream, unsigned flags)                                      \
  X(cuStreamSynchronize, "", StreamHandle stream)                                                  \
  X(cuStreamWaitEvent, "", StreamHandle stream, EventHandle event, unsigned flags)                 \
  X(cuEventCreate, "", EventHandle *event, unsigned flags)                                         \
  X(cuEventDestroy, "_v2", EventHandle event)                                                      \
  X(cuEventQuery, "", EventHandle event)                                                           \
  X(cuEventSynchronize, "", EventHandle event)                                                     \
  X(cuEventRecord, "", EventHandle event, StreamHandle stream)                                     \
  X(cuEventElapsedTime, "", float *milliseconds, EventHandle start, EventHandle end)               \
  X(cuLinkCreate, "_v2", unsigned count, JitOption *options, void **values, LinkHandle *link)      \
  X(cuLinkAddData, "_v2", LinkHandle link, JitInput type, void *data, size_t bytes,                \
    const char *name, unsigned count, JitOption *options, void **values)                           \
  X(cuLinkComplete, "", LinkHandle link, void **cubin, size_t *bytes)                              \
  X(cuLinkDestroy, "", LinkHandle link)                                                            \
  X(cuModuleLoadData, "", ModuleHandle *module, const void *image)                                 \
  X(cuModuleUnload, "", ModuleHandle module)                                                       \
  X(cuModuleGetFunction, "", FunctionHandle *function, ModuleHandle module, const char *name)      \
  X(cuFuncGetAttribute, "", int *value, FunctionAttribute attribute, FunctionHandle function)      \
  X(cuFuncSetAttribute, "", FunctionHandle function, FunctionAttribute attribute, int value)       \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor, "", int *blocks, FunctionHandle function,         \
    int threads, size_t sharedBytes)                                                               \
  X(cuLaunchKernel, "", FunctionHandle function, unsigned gridX, unsigned gridY, unsigned gridZ,   \
    unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes, StreamHandle stream,  \
    void **parameters, void **extra)                                                               \
  X(cuGraphCreate, "", GraphHandle *graph, unsigned flags)                                         \
  X(cuGraphDestroy, "", GraphHandle graph)                                                         \
  X(cuGraphAddKernelNode, "", NodeHandle *node, GraphHandle graph, const NodeHandle *after,        \
    size_t count, const KernelNodeParameters *parameters)                                          \
  X(cuGraphInstantiateWithFlags, "", ExecutableGraphHandle *executable, GraphHandle graph,         \
    unsigned long long flags)                                                                      \
  X(cuGraphExecDestroy, "", ExecutableGraphHandle executable)                                      \
  X(cuGraphExecKernelNodeSetParams, "", ExecutableGraphHandle executable, NodeHandle node,         \
    const KernelNodeParameters *parameters)                                                        \
  X(cuGraphLaunch, "", ExecutableGraphHandle executable, StreamHandle stream)

struct CudaApi {
  /// Throws `Error` if the driver is not installed.
  static CudaApi load();

  /// Throws `Error` unless the code is `success`.
  void check(Result code, std::string_view call, std::string_view device,
             std::string_view log = {}) const {
    if (code != success)
      fail(code, call, device, log);
  }
  [[noreturn]] void fail(Result code, std::string_view call, std::string_view device,
                         std::string_view log) const;

#define DECLARE(name, suffix, ...) Result (*name)(__VA_ARGS__) = nullptr;
  OMP_SPIRV_CUDA_FUNCTIONS(DECLARE)
#undef DECLARE
};

class CudaGraph;

/// What the context, streams and programs of one device share.
struct CudaTarget {
  void check(Result code, std::string_view call, std::string_view log = {}) const {
    api.check(code, call, name, log);
  }

  /// A shared library's exit handlers can run after the driver's, which has then freed everything.
  [[nodiscard]] bool hasShutDown() const {
    ContextHandle current = nullptr;
    return api.cuCtxGetCurrent(&current) == deinitialized;
  }

  /// Makes a call that frees something, for a destructor: a failure is only printed.
  void release(std::string_view call, const std::function<Result()> &perform) const noexcept;

  CudaApi api;
  DeviceHandle device = 0;
  ContextHandle context = nullptr; ///< Once the device is open.
  CudaGraph *graph = nullptr;      ///< Likewise.
  std::string name;
  std::string translator;         ///< The path of spirv-to-ptx.
  unsigned computeCapability = 0; ///< 90 for sm_90.
  int sharedMemoryBytes = 0;
};

/// Makes the device's context current for a scope. If the program's own CUDA code had chosen
/// another, that comes back afterwards.
class CurrentContext {
public:
  explicit CurrentContext(const CudaTarget &target) : target(target) {
    target.check(target.api.cuCtxGetCurrent(&previous), "cuCtxGetCurrent");
    if (previous != target.context)
      target.check(target.api.cuCtxSetCurrent(target.context), "cuCtxSetCurrent");
  }
  ~CurrentContext() {
    if (previous != nullptr && previous != target.context)
      target.api.cuCtxSetCurrent(previous);
  }
  CurrentContext(const CurrentContext &) = delete;
  CurrentContext &operator=(const CurrentContext &) = delete;

private:
  const CudaTarget &target;
  ContextHandle previous = nullptr;
};

} // namespace ompspirv::cuda
