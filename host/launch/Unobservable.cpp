#include "host/launch/Unobservable.h"

#include "host/process/Loader.h"
#include "host/stock/Stock.h"

namespace ompspirv {
namespace {

/// A program that uses a driver itself can get shared memory from there. Each driver's library
/// opens others, so such a program shows as one that may open libraries.
bool someMemoryIsShared(const OffloadDevice &device) {
  return device.info.reaches_host_memory != 0 || OffloadDevice::rangesSharedWithHost != 0 ||
         loader::mayOpenLibraries() || stock::deviceCount() != 0;
}

bool leadsToDeviceMemory(const OffloadDevice &device, const Item &item, Address argument) {
  if (item.role == Item::Role::Private || argument == 0)
    return true;
  if (item.mapping != nullptr && item.mapping->kind != Mapping::Kind::Associated)
    return true;
  const Address within = item.mapping != nullptr ? item.mapping->device : argument;
  return device.plugin.is_device_memory(device.index, pointerTo(within)) != 0;
}

} // namespace

bool isUnobservable(OffloadDevice &device, const OffloadDevice::RegionKernel &kernel,
                    std::span<const Item> items, std::span<const uint64_t> arguments) {
  if (device.sharesHostMemory || device.plugin.talks_to_host(kernel.handle) != 0)
    return false;
  if (!someMemoryIsShared(device))
    return true;
  uint64_t addresses = 0;
  if (device.plugin.get_address_arguments(kernel.handle, &addresses) == 0)
    return false;
  size_t index = 0;
  for (const Item &item : items) {
    if (!item.has(maptype::kernelParameter))
      continue;
    if (index < 64 && (addresses >> index & 1) != 0 &&
        !leadsToDeviceMemory(device, item, arguments[index]))
      return false;
    ++index;
  }
  return true;
}

} // namespace ompspirv
