#pragma once

#include "host/launch/Backlog.h"
#include "host/tracing/Profile.h"

#include <array>
#include <memory_resource>
#include <span>

namespace ompspirv {

/// A run of bytes to copy between the host and a device, in either direction.
struct Piece {
  Address device;
  char *host;
  uint64_t size;
};

/// Work on one device, done in order, and after the device's backlog if this thread holds that. It
/// takes a queue only when there is work. Host memory that it is given must stay valid until `wait`
/// or `finish`.
class WorkStream {
public:
  explicit WorkStream(OffloadDevice &device) : device(device), plugin(device.plugin) {}
  ~WorkStream();
  WorkStream(const WorkStream &) = delete;
  WorkStream &operator=(const WorkStream &) = delete;

  void write(Address to, const void *host, uint64_t size);
  void read(void *host, Address from, uint64_t size);
  void copy(Address to, Address from, uint64_t size);
  void fill(Address to, uint8_t byte, uint64_t size);
  void launch(const OffloadDevice::RegionKernel &kernel, tgt_rtl_launch &launch);

  /// The pieces lie in one device block, in rising order. A driver call costs as much as copying
  /// many kilobytes, so small neighbours travel together through a staging buffer.
  /// `blockIsBlank` allows overwriting the gaps between them.
  void writePieces(std::span<const Piece> pieces, bool blockIsBlank);
  void readPieces(std::span<const Piece> pieces);
  /// Reads a piece whose device side is in pinned host memory, with no call to the driver.
  void deliverAtWait(const Piece &piece);

  void wait();
  /// Waits, unless the work may stay queued and is done with the host's memory.
  void finish();
  /// Whether this thread has left work queued on the device.
  [[nodiscard]] bool holdsBacklog() const { return Backlog::held() == device.backlog.get(); }
  /// After `finish`: frees a block that the work may use.
  void release(OffloadDevice::Storage storage, uint64_t size);

  bool mayStayQueued = false;

private:
  struct Delivery {
    char *host;
    const char *staged;
    uint64_t size;
  };

  tgt_rtl_queue *queueForWork();
  void finishTransfer(int32_t status, profile::Transfer kind, uint64_t size,
                      const void *host = nullptr) const;
  [[nodiscard]] tgt_rtl_timing lastTiming() const;
  char *stage(uint64_t size);

  OffloadDevice &device;
  const PluginApi &plugin;
  tgt_rtl_queue *acquired = nullptr;
  uint32_t pendingOperations = 0;
  bool usesHostMemory = false;

  std::array<char, 2048> firstStaging;
  std::pmr::monotonic_buffer_resource staging{firstStaging.data(), firstStaging.size()};
  uint64_t stagedBytes = 0;
  std::vector<Delivery> deliveries;
};

} // namespace ompspirv
