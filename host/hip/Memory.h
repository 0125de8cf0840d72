// The memory that HIP's calls have allocated or registered, and what kind any pointer is.
#pragma once

#include "host/hip/Device.h"

#include <optional>

namespace ompspirv::hip {

enum class MemoryKind : uint8_t {
  Device,
  Pinned,
  Managed,
  Registered, ///< The program's own, given to `hipHostRegister`.
  Pageable,   ///< Any other of the host's.
};

struct Allocation {
  MemoryKind kind = MemoryKind::Pageable;
  Device *device = nullptr;
  /// 0 if HIP's calls did not make it: it is a variable, or OpenMP's.
  uint64_t size = 0;
  OffloadDevice::Storage storage{};
  bool outlivesReset = false;

  /// Whether the device's driver copies to and from it by itself.
  [[nodiscard]] bool belongsTo(const Device &other) const {
    return device == &other && kind < MemoryKind::Registered;
  }
};

/// Refuses a range that runs past the end of an allocation.
Allocation locate(const void *pointer, uint64_t size);

void *allocate(Device &device, MemoryKind kind, uint64_t size, bool outlivesReset = false);
void registerHostMemory(Device &device, void *host, uint64_t size);
/// Undoes either. No work that uses the memory may be in flight.
void release(const void *start);
void releaseAll(const Device &device);
uint64_t allocatedBytes(const Device &device);

} // namespace ompspirv::hip
