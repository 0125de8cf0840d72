// Choosing devices, and questions about them.
#include "common/Settings.h"
#include "host/hip/Memory.h"
#include "host/hip/Stream.h"
#include "omp-spirv/Primitives.h"

#include <climits>
#include <cstdio>

using namespace ompspirv;
using namespace ompspirv::hip;

namespace {

hipDeviceProp_t propertiesOf(const Device &device) {
  const tgt_rtl_device_info &info = device.offload.info;
  hipDeviceProp_t all{};
  std::snprintf(all.name, sizeof all.name, "%s", info.name);
  std::snprintf(all.gcnArchName, sizeof all.gcnArchName, "spirv64");
  const std::string_view uid = info.uid;
  for (size_t index = 0; index < uid.size(); ++index)
    all.uuid.bytes[index % sizeof all.uuid.bytes] ^= uid[index];

  all.totalGlobalMem = info.memory_bytes;
  // Constants are ordinary variables.
  all.totalConstMem = all.memPitch = std::min<uint64_t>(info.memory_bytes, INT_MAX);
  all.sharedMemPerBlock = all.sharedMemPerBlockOptin = all.sharedMemPerMultiprocessor =
      all.maxSharedMemoryPerMultiProcessor = info.local_memory_bytes;
  all.warpSize = maxLanes;
  all.maxThreadsPerBlock = static_cast<int>(std::min(info.max_threads, maxTeamThreads));
  std::ranges::fill(all.maxThreadsDim, all.maxThreadsPerBlock);
  std::ranges::fill(all.maxGridSize, INT_MAX);
  all.multiProcessorCount = static_cast<int>(info.compute_units);
  all.integrated = all.directManagedMemAccessFromHost = all.hostNativeAtomicSupported =
      info.is_gpu == 0 ? 1 : 0;
  all.pageableMemoryAccess = all.canUseHostPointerForRegisteredMem = all.concurrentManagedAccess =
      info.reaches_host_memory;
  all.concurrentKernels = all.asyncEngineCount = all.deviceOverlap = all.canMapHostMemory = 1;
  all.unifiedAddressing = all.managedMemory = all.hostRegisterSupported = 1;
  all.arch = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, /*hasSurfaceFuncs=*/0, /*has3dGrid=*/1};

  // Not every driver tells these, but programs size their launches by them, or divide by them.
  all.maxThreadsPerMultiProcessor = all.maxThreadsPerBlock * (info.is_gpu != 0 ? 2 : 1);
  all.maxBlocksPerMultiProcessor = 32;
  all.regsPerBlock = all.regsPerMultiprocessor = 64 << 10;
  all.textureAlignment = all.texturePitchAlignment = 128;
  all.major = 7;
  // In kHz. `clock64` counts nanoseconds.
  all.clockRate = all.clockInstructionRate = 1'000'000;
  return all;
}

hipError_t checkDevice() {
  return attempt([] { Device::current(); });
}

} // namespace

hipError_t hipInit(unsigned flags) {
  return attempt(
      [&] {
        require(flags == 0);
        Device::current().defaultStream();
      },
      hipErrorNotInitialized);
}

hipError_t hipRuntimeGetVersion(int *version) {
  return attempt([&] { result(version) = HIP_VERSION; });
}

hipError_t hipDriverGetVersion(int *version) { return hipRuntimeGetVersion(version); }

hipError_t hipGetDeviceCount(int *count) {
  return attempt([&] {
    result(count) = 0;
    *count = static_cast<int>(Device::all().size());
    require(*count != 0, hipErrorNoDevice);
  });
}

hipError_t hipGetDevice(int *device) {
  return attempt([&] { result(device) = Device::current().offload.number; });
}

hipError_t hipSetDevice(int device) {
  return attempt([&] { Device::numbered(device).makeCurrent(); });
}

hipError_t hipDeviceGet(hipDevice_t *device, int ordinal) {
  return attempt([&] { result(device) = Device::numbered(ordinal).offload.number; });
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
  return attempt([&] { result(properties) = propertiesOf(Device::numbered(device)); });
}

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device) {
  return attempt([&] {
    const hipDeviceProp_t all = propertiesOf(Device::numbered(device));
#define OMP_SPIRV_FIELD(name, field) static_cast<int>(all.field),
    const std::array values{__HIP_DEVICE_ATTRIBUTES(OMP_SPIRV_FIELD)};
    require(static_cast<size_t>(attribute) < values.size());
    result(value) = values[attribute];
  });
}

hipError_t hipDeviceGetName(char *name, int length, hipDevice_t device) {
  return attempt([&] {
    require(name != nullptr && length > 0);
    std::snprintf(name, length, "%s", Device::numbered(device).offload.info.name);
  });
}

hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t device) {
  return attempt([&] { result(bytes) = Device::numbered(device).offload.info.memory_bytes; });
}

hipError_t hipDeviceSynchronize() {
  return attempt([] { Device::current().synchronize(); });
}

hipError_t hipDeviceReset() {
  // A reset is how a program gets over a kernel's failure, so that is printed and not returned.
  hipDeviceSynchronize();
  hipGetLastError();
  return attempt([] {
    const Device &device = Device::current();
    for (const auto &[handle, stream] : createdStreams(device))
      Streams::get().remove(handle);
    releaseAll(device);
  });
}

// Drivers decide these by themselves.
hipError_t hipSetDeviceFlags(unsigned /*flags*/) { return checkDevice(); }
hipError_t hipDeviceSetCacheConfig(hipFuncCache_t /*preference*/) { return checkDevice(); }
hipError_t hipDeviceSetSharedMemConfig(hipSharedMemConfig /*preference*/) { return checkDevice(); }

hipError_t hipDeviceGetLimit(size_t *value, hipLimit_t limit) {
  return attempt([&] {
    const tgt_rtl_device_info &info = Device::current().offload.info;
    require(static_cast<unsigned>(limit) <= hipLimitMallocHeapSize, hipErrorUnsupportedLimit);
    result(value) = limit == hipLimitStackSize        ? info.stack_bytes
                    : limit == hipLimitPrintfFifoSize ? info.printf_bytes
                                                      : info.heap_bytes;
  });
}

hipError_t hipDeviceSetLimit(hipLimit_t limit, size_t value) {
  size_t present = 0;
  if (const hipError_t status = hipDeviceGetLimit(&present, limit); status != hipSuccess)
    return status;
  return attempt(
      [&] {
        if (value > present)
          throw Error("hipDeviceSetLimit cannot raise a limit from ", present, " to ", value,
                      " bytes; set ",
                      limit == hipLimitStackSize        ? settings::stackSize.name
                      : limit == hipLimitPrintfFifoSize ? settings::printfSize.name
                                                        : settings::heapSize.name);
      },
      hipErrorUnsupportedLimit);
}

// No device reaches another's memory. Copies between them go through the host.
hipError_t hipDeviceCanAccessPeer(int *can, int device, int peer) {
  return attempt([&] {
    Device::numbered(device);
    Device::numbered(peer);
    result(can) = 0;
  });
}

hipError_t hipDeviceEnablePeerAccess(int peer, unsigned /*flags*/) {
  return attempt([&] {
    const bool isOther = &Device::numbered(peer) != &Device::current();
    throw Refusal{isOther ? hipErrorPeerAccessUnsupported : hipErrorInvalidDevice};
  });
}

hipError_t hipDeviceDisablePeerAccess(int peer) {
  return attempt([&] {
    Device::numbered(peer);
    throw Refusal{hipErrorPeerAccessNotEnabled};
  });
}
