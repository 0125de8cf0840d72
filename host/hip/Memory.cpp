#include "host/hip/Memory.h"
#include "host/sanitizer/Sanitizer.h"

#include <map>

namespace ompspirv::hip {
namespace {

/// HIP promises this of every allocation.
constexpr uint64_t alignment = 256;

struct Table {
  std::mutex mutex;
  std::map<Address, Allocation> byEnd;

  /// The first allocation that overlaps the range.
  auto find(Address begin, uint64_t size) {
    const auto found = byEnd.upper_bound(begin);
    const bool overlaps =
        found != byEnd.end() && addressOf(found->second.storage.begin) < begin + size;
    return overlaps ? found : byEnd.end();
  }
  void add(const Allocation &allocation) {
    byEnd.emplace(addressOf(allocation.storage.begin) + allocation.size, allocation);
  }
};

Table &table() {
  static auto *const only = new Table;
  return *only;
}

void giveBack(const Allocation &allocation) {
  OffloadDevice &device = allocation.device->offload;
  if (allocation.kind != MemoryKind::Registered)
    return device.release(allocation.storage);
  device.plugin.check(device.plugin.data_unlock(device.index, allocation.storage.begin));
  --OffloadDevice::rangesSharedWithHost;
  if (sanitizer::isActive())
    sanitizer::forgetHostRange(allocation.storage.begin);
}

} // namespace

Allocation locate(const void *pointer, uint64_t size) {
  require(pointer != nullptr);
  {
    const std::scoped_lock lock(table().mutex);
    if (const auto found = table().find(addressOf(pointer), 1); found != table().byEnd.end()) {
      const bool fits = size <= found->first - addressOf(pointer);
      if (fits)
        return found->second;
      require(found->second.kind == MemoryKind::Registered);
      return {};
    }
  }
  for (Device *device : Device::all()) {
    if (device->plugin.is_device_memory(device->offload.index, pointer) != 0)
      return {MemoryKind::Device, device};
    if (device->offload.isSharedBlock(addressOf(pointer), size))
      return {MemoryKind::Managed, device};
  }
  return {};
}

void *allocate(Device &device, MemoryKind kind, uint64_t size, bool outlivesReset) {
  require(size <= INT64_MAX, hipErrorOutOfMemory);
  const tgt_rtl_memory inPlugin = kind == MemoryKind::Device   ? TGT_RTL_MEMORY_DEVICE
                                  : kind == MemoryKind::Pinned ? TGT_RTL_MEMORY_HOST
                                                               : TGT_RTL_MEMORY_SHARED;
  // Opens the device, whose failure is not for want of memory. Programs also start their clocks
  // after their allocations.
  failingWith(hipErrorNotInitialized, [&] { device.defaultStream(); });
  const OffloadDevice::Storage storage = failingWith(
      hipErrorOutOfMemory, [&] { return device.offload.allocate(size, inPlugin, {alignment, 0}); });
  const std::scoped_lock lock(table().mutex);
  table().add({kind, &device, size, storage, outlivesReset});
  return storage.begin;
}

void registerHostMemory(Device &device, void *host, uint64_t size) {
  const std::scoped_lock lock(table().mutex);
  require(table().find(addressOf(host), size) == table().byEnd.end(),
          hipErrorHostMemoryAlreadyRegistered);
  device.plugin.check(device.plugin.data_lock(device.offload.index, host, size));
  ++OffloadDevice::rangesSharedWithHost;
  if (sanitizer::isActive())
    sanitizer::allowHostRange(host, size);
  table().add({MemoryKind::Registered, &device, size, {static_cast<char *>(host)}});
}

void release(const void *start) {
  std::unique_lock lock(table().mutex);
  const auto found = table().find(addressOf(start), 1);
  require(found != table().byEnd.end());
  const Allocation allocation = table().byEnd.extract(found).mapped();
  lock.unlock();
  giveBack(allocation);
}

void releaseAll(const Device &device) {
  const std::scoped_lock lock(table().mutex);
  std::erase_if(table().byEnd, [&](const auto &entry) {
    const bool goes = entry.second.device == &device && !entry.second.outlivesReset;
    if (goes)
      giveBack(entry.second);
    return goes;
  });
}

uint64_t allocatedBytes(const Device &device) {
  const std::scoped_lock lock(table().mutex);
  uint64_t bytes = 0;
  for (const auto &[end, allocation] : table().byEnd)
    if (allocation.device == &device && allocation.kind == MemoryKind::Device)
      bytes += allocation.size;
  return bytes;
}

} // namespace ompspirv::hip
