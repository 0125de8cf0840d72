#include "host/hip/Memory.h"
#include "host/hip/Stream.h"

#include <algorithm>

using namespace ompspirv;
using namespace ompspirv::hip;

namespace {

constexpr size_t pitchAlignment = 128;

void allocateInto(void **block, Device &device, MemoryKind kind, size_t size) {
  result(block) = nullptr;
  if (size != 0)
    *block = allocate(device, kind, size);
}

hipError_t allocateHere(void **block, MemoryKind kind, size_t size) {
  return attempt([&] { allocateInto(block, Device::current(), kind, size); });
}

/// Without a stream, it waits for all work that could use the block.
hipError_t releaseOneOf(std::initializer_list<MemoryKind> kinds, void *block, hipError_t otherwise,
                        std::optional<hipStream_t> stream = {}) {
  if (hasEnded())
    return hipSuccess;
  return attempt([&] {
    const Allocation found = locate(block, 1);
    require(found.storage.begin == block && std::ranges::count(kinds, found.kind) != 0 &&
                !found.outlivesReset,
            otherwise);
    // An earlier kernel's failure is reported here, but must not keep the block alive.
    const hipError_t earlier = attempt([&] {
      if (stream)
        return Stream::find(*stream)->waitForTurn();
      for (Device *device : Device::all())
        if (device == found.device || found.kind != MemoryKind::Device)
          device->synchronize();
    });
    require(earlier != hipErrorStreamCaptureUnsupported && earlier != hipErrorInvalidHandle,
            earlier);
    release(block);
    require(earlier == hipSuccess, earlier);
  });
}

/// Drivers move managed memory as it is touched, so there is only the request to check.
void checkHint(const void *managed, size_t size, int device) {
  require(size != 0);
  locate(managed, size);
  if (device != hipCpuDeviceId)
    Device::numbered(device);
}

} // namespace

hipError_t hipMalloc(void **block, size_t size) {
  return allocateHere(block, MemoryKind::Device, size);
}

hipError_t hipMallocAsync(void **block, size_t size, hipStream_t stream) {
  return attempt([&] {
    const std::shared_ptr<Stream> found = Stream::find(stream);
    require(!found->capture, hipErrorStreamCaptureUnsupported);
    allocateInto(block, found->device, MemoryKind::Device, size);
  });
}

hipError_t hipMallocManaged(void **block, size_t size, unsigned flags) {
  return attempt([&] {
    require(flags == hipMemAttachGlobal || flags == hipMemAttachHost);
    allocateInto(block, Device::current(), MemoryKind::Managed, size);
  });
}

hipError_t hipMallocPitch(void **block, size_t *pitch, size_t width, size_t height) {
  return attempt([&] {
    size_t size = 0;
    result(pitch) = width + -width % pitchAlignment;
    require(*pitch >= width && !__builtin_mul_overflow(*pitch, height, &size), hipErrorOutOfMemory);
    allocateInto(block, Device::current(), MemoryKind::Device, size);
  });
}

hipError_t hipMalloc3D(hipPitchedPtr *block, hipExtent extent) {
  size_t rows = 0;
  const hipError_t status = attempt([&] {
    result(block) = {nullptr, 0, extent.width, extent.height};
    require(!__builtin_mul_overflow(extent.height, extent.depth, &rows), hipErrorOutOfMemory);
  });
  return status != hipSuccess ? status
                              : hipMallocPitch(&block->ptr, &block->pitch, extent.width, rows);
}

hipError_t hipHostMalloc(void **block, size_t size, unsigned /*flags*/) {
  return allocateHere(block, MemoryKind::Pinned, size);
}

hipError_t hipHostAlloc(void **block, size_t size, unsigned flags) {
  return hipHostMalloc(block, size, flags);
}

hipError_t hipMallocHost(void **block, size_t size) { return hipHostMalloc(block, size); }

hipError_t hipFree(void *block) {
  // Programs free null to get the device's start over with.
  if (block == nullptr)
    return hasEnded() ? hipSuccess : hipInit(0);
  return releaseOneOf({MemoryKind::Device, MemoryKind::Managed, MemoryKind::Pinned}, block,
                      hipErrorInvalidValue);
}

hipError_t hipFreeAsync(void *block, hipStream_t stream) {
  return block == nullptr ? hipSuccess
                          : releaseOneOf({MemoryKind::Device}, block, hipErrorInvalidValue, stream);
}

hipError_t hipHostFree(void *block) {
  return block == nullptr ? hipSuccess
                          : releaseOneOf({MemoryKind::Pinned}, block, hipErrorInvalidValue);
}

hipError_t hipFreeHost(void *block) { return hipHostFree(block); }

hipError_t hipHostRegister(void *host, size_t size, unsigned /*flags*/) {
  return attempt(
      [&] {
        require(host != nullptr && size != 0 && size <= INT64_MAX);
        registerHostMemory(Device::current(), host, size);
      },
      hipErrorInvalidValue);
}

hipError_t hipHostUnregister(void *host) {
  return releaseOneOf({MemoryKind::Registered}, host, hipErrorHostMemoryNotRegistered);
}

hipError_t hipHostGetDevicePointer(void **onDevice, void *host, unsigned flags) {
  return attempt([&] {
    const Allocation found = locate(host, 1);
    require(flags == 0 && found.kind != MemoryKind::Device && found.kind != MemoryKind::Pageable);
    // NVIDIA's driver maps what it pins.
    const tgt_rtl_device_info &info = found.device->offload.info;
    require(found.kind != MemoryKind::Registered || info.reaches_host_memory != 0 ||
                std::string_view(info.backend) == "cuda",
            hipErrorNotSupported);
    result(onDevice) = host;
  });
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *pointer) {
  return attempt([&] {
    const Allocation found = locate(pointer, 1);
    void *address = const_cast<void *>(pointer);
    if (found.kind == MemoryKind::Pageable) {
      result(attributes) = {hipMemoryTypeUnregistered, hipInvalidDeviceId, nullptr, address};
      return;
    }
    const bool isManaged = found.kind == MemoryKind::Managed;
    const bool isOnDevice = found.kind == MemoryKind::Device;
    result(attributes) = {isManaged    ? hipMemoryTypeManaged
                          : isOnDevice ? hipMemoryTypeDevice
                                       : hipMemoryTypeHost,
                          found.device->offload.number, address, isOnDevice ? nullptr : address,
                          isManaged ? 1 : 0};
  });
}

hipError_t hipMemGetInfo(size_t *free, size_t *total) {
  return attempt([&] {
    const Device &device = Device::current();
    const uint64_t bytes = device.offload.info.memory_bytes;
    if (total != nullptr)
      *total = bytes;
    if (free != nullptr)
      *free = bytes - std::min(bytes, allocatedBytes(device));
  });
}

hipError_t hipMemPrefetchAsync(const void *managed, size_t size, int device, hipStream_t stream) {
  return attempt([&] {
    checkHint(managed, size, device);
    Stream::find(stream);
  });
}

hipError_t hipMemAdvise(const void *managed, size_t size, hipMemoryAdvise /*advice*/, int device) {
  return attempt([&] { checkHint(managed, size, device); });
}
