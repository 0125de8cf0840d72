#include "memory/BulkTransfer.h"

#include "core/Arithmetic.h"
#include "memory/CopyThreads.h"

#include <algorithm>
#include <atomic>
#include <cstring>

namespace ompspirv {
namespace {

constexpr uint64_t smallestPiece = kibibytes(512);
constexpr uint64_t largestPiece = mebibytes(2);
/// Each lane's buffer takes a millisecond to pin, so a program that moves little never gets any.
constexpr uint64_t bytesThatRepayPinning = mebibytes(32);

} // namespace

BulkTransfer::BulkTransfer(Context &context) : context(context), lanes(copyLaneCount()) {}

bool BulkTransfer::repays(uint64_t size) {
  // Waking the threads takes time, and a single lane (an MPI rank bound to a core) overlaps
  // nothing.
  if (size < largestPiece || lanes.size() == 1)
    return false;
  return (offeredBytes += size) >= bytesThatRepayPinning;
}

void BulkTransfer::copy(void *to, const void *from, uint64_t size, Direction direction) {
  const std::scoped_lock lock(mutex);
  const uint64_t piece =
      std::clamp(roundUp(size / (2 * lanes.size()), kibibytes(64)), smallestPiece, largestPiece);
  std::atomic<uint64_t> next = 0;
  runOnCopyThreads(static_cast<unsigned>(std::min(size / piece, lanes.size())), [&](unsigned lane) {
    for (uint64_t offset = next.fetch_add(piece); offset < size; offset = next.fetch_add(piece))
      copyPiece(lanes[lane], static_cast<char *>(to) + offset,
                static_cast<const char *>(from) + offset, std::min(piece, size - offset),
                direction);
  });
}

void BulkTransfer::copyPiece(Lane &lane, char *to, const char *from, uint64_t size,
                             Direction direction) {
  if (!lane.stream) {
    lane.stream = context.createStream(false);
    lane.buffer = context.allocate(largestPiece, MemoryKind::Host);
  }
  if (lane.buffer == nullptr) {
    lane.stream->copy(to, from, size, direction);
    lane.stream->wait();
  } else if (direction == Direction::ToDevice) {
    std::memcpy(lane.buffer, from, size);
    lane.stream->copy(to, lane.buffer, size, direction);
    lane.stream->wait();
  } else {
    lane.stream->copy(lane.buffer, from, size, direction);
    lane.stream->wait();
    std::memcpy(to, lane.buffer, size);
  }
}

} // namespace ompspirv
