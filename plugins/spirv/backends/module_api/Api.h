// HIP's module API copies CUDA's driver API nearly name for name, with the same numbers for codes
// and flags. This folder is all that the two back ends therefore share. The functions are declared
// here, so that building needs neither toolkit. Device addresses are unified, so they pass as
// pointers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

namespace ompspirv::module_api {

using Result = int;
using DeviceHandle = int;
using ContextHandle = struct OpaqueContext *;
using StreamHandle = struct OpaqueStream *;
using EventHandle = struct OpaqueEvent *;
using ModuleHandle = struct OpaqueModule *;
using FunctionHandle = struct OpaqueFunction *;

/// In the layout of a node of a CUDA graph.
struct LaunchParameters {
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

enum class FunctionAttribute : int {
  MaxThreads = 0,
  StaticSharedBytes = 1,
  LocalBytes = 3,
  Registers = 4,
  MaxDynamicSharedBytes = 8
};

inline constexpr unsigned nonBlockingStream = 1;
inline constexpr unsigned eventWithoutTiming = 2;
inline constexpr unsigned attachGlobal = 1;
inline constexpr unsigned portable = 1;
inline constexpr unsigned mapped = 2;

// clang-format off

/// X(our name, CUDA's, the suffix of its symbol, HIP's, parameters...)
#define OMP_SPIRV_MODULE_FUNCTIONS(X) \
  X(init, cuInit, "", hipInit, unsigned flags) \
  X(driverVersion, cuDriverGetVersion, "", hipDriverGetVersion, int *version) \
  X(deviceCount, cuDeviceGetCount, "", hipGetDeviceCount, int *count) \
  X(getDevice, cuDeviceGet, "", hipDeviceGet, DeviceHandle *device, int ordinal) \
  X(retainContext, cuDevicePrimaryCtxRetain, "", hipDevicePrimaryCtxRetain, \
    ContextHandle *context, DeviceHandle device) \
  X(allocateDevice, cuMemAlloc, "_v2", hipMalloc, void **address, size_t bytes) \
  X(allocateManaged, cuMemAllocManaged, "", hipMallocManaged, \
    void **address, size_t bytes, unsigned flags) \
  X(allocateHost, cuMemHostAlloc, "", hipHostMalloc, void **address, size_t bytes, unsigned flags) \
  X(freeDevice, cuMemFree, "_v2", hipFree, void *address) \
  X(freeHost, cuMemFreeHost, "", hipHostFree, void *address) \
  X(registerHost, cuMemHostRegister, "_v2", hipHostRegister, \
    void *address, size_t bytes, unsigned flags) \
  X(unregisterHost, cuMemHostUnregister, "", hipHostUnregister, void *address) \
  X(fill, cuMemsetD8Async, "", hipMemsetD8Async, \
    void *to, uint8_t byte, size_t bytes, StreamHandle stream) \
  X(createStream, cuStreamCreate, "", hipStreamCreateWithFlags, \
    StreamHandle *stream, unsigned flags) \
  X(waitForStream, cuStreamSynchronize, "", hipStreamSynchronize, StreamHandle stream) \
  X(followEvent, cuStreamWaitEvent, "", hipStreamWaitEvent, \
    StreamHandle stream, EventHandle event, unsigned flags) \
  X(createEvent, cuEventCreate, "", hipEventCreateWithFlags, EventHandle *event, unsigned flags) \
  X(destroyEvent, cuEventDestroy, "_v2", hipEventDestroy, EventHandle event) \
  X(queryEvent, cuEventQuery, "", hipEventQuery, EventHandle event) \
  X(waitForEvent, cuEventSynchronize, "", hipEventSynchronize, EventHandle event) \
  X(recordEvent, cuEventRecord, "", hipEventRecord, EventHandle event, StreamHandle stream) \
  X(elapsedTime, cuEventElapsedTime, "", hipEventElapsedTime, \
    float *milliseconds, EventHandle start, EventHandle end) \
  X(loadModule, cuModuleLoadData, "", hipModuleLoadData, ModuleHandle *module, const void *image) \
  X(unloadModule, cuModuleUnload, "", hipModuleUnload, ModuleHandle module) \
  X(getFunction, cuModuleGetFunction, "", hipModuleGetFunction, \
    FunctionHandle *function, ModuleHandle module, const char *name) \
  X(functionAttribute, cuFuncGetAttribute, "", hipFuncGetAttribute, \
    int *value, FunctionAttribute attribute, FunctionHandle function) \
  X(residentGroups, cuOccupancyMaxActiveBlocksPerMultiprocessor, "", \
    hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, \
    int *groups, FunctionHandle function, int threads, size_t sharedBytes) \
  X(launch, cuLaunchKernel, "", hipModuleLaunchKernel, FunctionHandle function, \
    unsigned groupsX, unsigned groupsY, unsigned groupsZ, \
    unsigned threadsX, unsigned threadsY, unsigned threadsZ, \
    unsigned sharedBytes, StreamHandle stream, void **arguments, void **extra)

// clang-format on

template <class Signature>
struct DriverFunction {
  /// Gives the driver's code unchecked.
  Result operator()(auto... arguments) const { return address(arguments...); }

  const char *name = "";
  Signature *address = nullptr;
};

/// Each vendor adds its own functions, and binds them all.
struct ModuleApi {
  /// Throws `Error` unless the code is `success`.
  void check(Result code, std::string_view call, std::string_view device,
             std::string_view log = {}) const {
    if (code != success)
      fail(code, call, device, log);
  }
  [[noreturn]] void fail(Result code, std::string_view call, std::string_view device,
                         std::string_view log) const;

  void call(std::string_view device, const auto &function, auto... arguments) const {
    check(function(arguments...), function.name, device);
  }

  std::function<const char *(Result code)> nameOf;
#define DECLARE(name, cuda, suffix, hip, ...) DriverFunction<Result(__VA_ARGS__)> name;
  OMP_SPIRV_MODULE_FUNCTIONS(DECLARE)
#undef DECLARE
};

} // namespace ompspirv::module_api
