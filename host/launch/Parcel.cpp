#include "host/launch/Parcel.h"

#include "host/sanitizer/Sanitizer.h"
#include "host/tracing/Ompt.h"

#include <algorithm>

namespace ompspirv {
namespace {

constexpr uint64_t capacity = 32 << 10;
constexpr uint64_t largestItem = 8 << 10;

} // namespace

Parcel::Parcel(OffloadDevice &device, uint32_t kernelNumber)
    : device(device), block(device.parcelBlocks[kernelNumber % OffloadDevice::parcelBlockCount]) {}

Parcel::~Parcel() {
  if (!hasBlock)
    return;
  if (mayChange)
    block.knownEnd = 0;
  if (Backlog::held() == device.backlog.get())
    block.lastBacklog = device.backlog->number();
  block.isTaken.store(false, std::memory_order_release);
}

bool Parcel::takeBlock() {
  // A tool is told of each item's own allocation and transfer, and the sanitizer needs its margins.
  if (device.info.bytes_taken_at_once < capacity || ompt::active || sanitizer::isActive() ||
      block.isTaken.exchange(true, std::memory_order_acquire))
    return false;
  if (block.lastBacklog == device.backlog->number() && Backlog::held() != device.backlog.get()) {
    block.isTaken = false;
    return false;
  }
  hasBlock = true;
  if (block.device == 0) {
    block.contents.resize(capacity);
    block.device = addressOf(device.allocate(capacity, TGT_RTL_MEMORY_DEVICE).begin);
  }
  return true;
}

Address Parcel::reserve(uint64_t size, OffloadDevice::Placement placement) {
  if (size > largestItem || !(hasBlock || takeBlock()))
    return 0;
  const uint64_t start = used + ((placement.offset - (block.device + used)) % placement.alignment);
  if (start + size > capacity)
    return 0;
  used = start + size;
  return block.device + start;
}

void Parcel::put(const Piece &piece) {
  const uint64_t begin = piece.device - block.device;
  const uint64_t end = begin + piece.size;
  char *copy = block.contents.data() + begin;
  differs = differs || begin < block.knownBegin || end > block.knownEnd ||
            !std::equal(copy, copy + piece.size, piece.host);
  std::copy_n(piece.host, piece.size, copy);
  putBegin = std::min(putBegin, begin);
  putEnd = std::max(putEnd, end);
}

void Parcel::send(WorkStream &stream) {
  if (!differs)
    return;
  stream.write(block.device + putBegin, block.contents.data() + putBegin, putEnd - putBegin);
  block.knownBegin = putBegin;
  block.knownEnd = putEnd;
}

} // namespace ompspirv
