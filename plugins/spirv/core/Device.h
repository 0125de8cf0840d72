#pragma once

#include "backends/Backend.h"
#include "core/Options.h"
#include "kernels/KernelCache.h"
#include "kernels/Prebuilder.h"
#include "memory/BulkTransfer.h"
#include "memory/MemoryPool.h"
#include "memory/SharedVariables.h"
#include "queue/Clock.h"

#include <array>
#include <atomic>
#include <map>
#include <mutex>

namespace ompspirv {

class Device;
class Queue;

/// Owns a block of a device's memory.
struct BlockDeleter {
  Device *device = nullptr;
  MemoryKind kind = MemoryKind::Device;
  void operator()(char *block) const noexcept;
};
using Block = std::unique_ptr<char, BlockDeleter>;

/// An open device, with what all its images and queues share. It lasts as long as the process,
/// because exit handlers and other threads may offload until the very end.
class Device {
public:
  Device(const FoundDevice &found, const Options &options);
  ~Device();

  /// These throw `Error` if the memory has run out.
  [[nodiscard]] void *allocateData(uint64_t size, MemoryKind kind);
  [[nodiscard]] Block allocateBlock(uint64_t size, MemoryKind kind, std::string_view purpose);
  void free(void *address, MemoryKind kind);

  [[nodiscard]] bool isDeviceMemory(const void *address) {
    return pool(MemoryKind::Device).contains(address, 1);
  }

  /// Locks of the same address nest.
  void lockHostMemory(void *host, uint64_t size);
  void unlockHostMemory(void *host);
  /// Whether the driver can copy this range without staging.
  [[nodiscard]] bool isPinned(const void *host, uint64_t size);

  [[nodiscard]] Queue &acquireQueue(bool timed = false);
  void releaseQueue(Queue &queue) noexcept;

  [[nodiscard]] uint64_t heapBytes() const;
  [[nodiscard]] void *heap();
  [[nodiscard]] Clock &clock();

  const DeviceInfo &info;
  const Options &options;
  const std::unique_ptr<Context> context;
  const KernelCache cache;
  Prebuilder prebuilder{info, cache, options.buildThreads};
  BulkTransfer bulkTransfer;
  SharedVariables sharedVariables;
  std::atomic<bool> hasLoadedImage = false;

private:
  struct LockedRange {
    uint64_t size = 0;
    unsigned count = 0;
    bool pinned = false;
  };

  void *allocate(uint64_t size, MemoryKind kind, std::string_view purpose);
  MemoryPool makePool(MemoryKind kind);
  MemoryPool &pool(MemoryKind kind) { return pools[static_cast<size_t>(kind)]; }
  void releaseSpareMemory();

  std::array<MemoryPool, 3> pools;

  std::mutex queueMutex;
  std::vector<std::unique_ptr<Queue>> queues;
  std::vector<Queue *> idleQueues;

  std::mutex lockedMutex;
  std::map<uint64_t, LockedRange> lockedRanges;

  std::mutex serviceMutex;
  Block heapBlock;
  std::unique_ptr<Clock> runningClock;
};

/// Borrows a queue for the plugin's own work.
class QueueLease {
public:
  explicit QueueLease(Device &device) : device(device), queue(device.acquireQueue()) {}
  ~QueueLease() { device.releaseQueue(queue); }
  QueueLease(const QueueLease &) = delete;
  QueueLease &operator=(const QueueLease &) = delete;

  Queue *operator->() const { return &queue; }
  Queue &operator*() const { return queue; }

private:
  Device &device;
  Queue &queue;
};

} // namespace ompspirv
