#pragma once

#include "host/launch/WorkStream.h"

namespace ompspirv {

/// A lasting device block, and what is known of its contents. A device has a few, and each kernel
/// always asks for the same one.
struct ParcelBlock {
  std::atomic<bool> isTaken = false;
  Address device = 0;
  /// The device holds these bytes from `knownBegin` to `knownEnd`, once queued work has run.
  std::vector<char> contents;
  uint64_t knownBegin = 0;
  uint64_t knownEnd = 0;
  uint64_t lastBacklog = 0; ///< The number of the last one that used it.
};

/// The small data that lasts for one region: firstprivate objects, and what the region itself maps.
/// A call to the driver costs as much as copying kilobytes, so it all shares a block and travels
/// together. If the block still holds the same bytes from the last launch, nothing travels.
class Parcel {
public:
  Parcel(OffloadDevice &device, uint32_t kernelNumber);
  Parcel(const Parcel &) = delete;
  Parcel &operator=(const Parcel &) = delete;
  ~Parcel();

  /// The device address of so much room, or 0 if the data needs a block of its own.
  Address reserve(uint64_t size, OffloadDevice::Placement placement);
  [[nodiscard]] bool isEmpty() const { return used == 0; }

  /// For a piece in reserved room. It travels at `send`.
  void put(const Piece &piece);
  void send(WorkStream &stream);
  /// For a kernel that may change some of it.
  void forgetContents() { mayChange = true; }

private:
  bool takeBlock();

  OffloadDevice &device;
  ParcelBlock &block;
  bool hasBlock = false;
  uint64_t used = 0;
  uint64_t putBegin = UINT64_MAX;
  uint64_t putEnd = 0;
  bool differs = false;
  bool mayChange = false;
};

} // namespace ompspirv
