#include "host/launch/WorkStream.h"

#include "host/sanitizer/Sanitizer.h"

#include <cstring>
#include <utility>

namespace ompspirv {
namespace {

constexpr uint64_t maxStagedPiece = 16 << 10;
constexpr uint64_t maxBridgedGap = 4 << 10;
constexpr uint64_t maxGroupBytes = 1 << 20;
/// Bounds the memory that a long list of pieces takes.
constexpr uint64_t maxStagedBytes = 4 << 20;

uint64_t spanOf(std::span<const Piece> group) {
  return group.back().device + group.back().size - group.front().device;
}

/// Removes from `pieces` those at its front that should travel together.
std::span<const Piece> takeGroup(std::span<const Piece> &pieces, uint64_t maxGap) {
  size_t count = 1;
  for (; count < pieces.size(); ++count) {
    const Piece &previous = pieces[count - 1];
    const Piece &next = pieces[count];
    if (previous.size > maxStagedPiece || next.size > maxStagedPiece ||
        next.device - (previous.device + previous.size) > maxGap ||
        spanOf(pieces.first(count + 1)) > maxGroupBytes)
      break;
  }
  const std::span<const Piece> group = pieces.first(count);
  pieces = pieces.subspan(count);
  return group;
}

} // namespace

WorkStream::~WorkStream() {
  if (acquired == nullptr)
    return;
  // Work is left only when an error is on its way to the user, and that error is the one to tell.
  if (pendingOperations != 0)
    (void)plugin.synchronize(acquired);
  plugin.release_queue(acquired);
}

tgt_rtl_queue *WorkStream::queueForWork() {
  if (holdsBacklog())
    return device.backlog->queueForWork();
  if (acquired == nullptr)
    plugin.check(plugin.acquire_queue(device.index, &acquired));
  if (pendingOperations == Backlog::maxOperations) {
    plugin.check(plugin.synchronize(acquired));
    pendingOperations = 0;
  }
  ++pendingOperations;
  return acquired;
}

void WorkStream::write(Address to, const void *host, uint64_t size) {
  if (sanitizer::isActive())
    sanitizer::copyingTo(device, to, size);
  usesHostMemory |= size > device.info.bytes_taken_at_once;
  finishTransfer(plugin.data_submit(queueForWork(), pointerTo(to), host, size),
                 profile::Transfer::ToDevice, size, host);
}

void WorkStream::read(void *host, Address from, uint64_t size) {
  if (sanitizer::isActive())
    sanitizer::copyingFrom(device, from, size);
  usesHostMemory = true;
  finishTransfer(plugin.data_retrieve(queueForWork(), host, pointerTo(from), size),
                 profile::Transfer::ToHost, size, host);
}

void WorkStream::copy(Address to, Address from, uint64_t size) {
  if (sanitizer::isActive()) {
    sanitizer::copyingFrom(device, from, size);
    sanitizer::copyingTo(device, to, size);
  }
  finishTransfer(plugin.data_copy(queueForWork(), pointerTo(to), pointerTo(from), size),
                 profile::Transfer::WithinDevice, size);
}

void WorkStream::fill(Address to, uint8_t byte, uint64_t size) {
  if (sanitizer::isActive())
    sanitizer::copyingTo(device, to, size);
  finishTransfer(plugin.data_fill(queueForWork(), pointerTo(to), byte, size),
                 profile::Transfer::Fill, size);
}

void WorkStream::launch(const OffloadDevice::RegionKernel &kernel, tgt_rtl_launch &launch) {
  if (!sanitizer::isActive())
    plugin.check(plugin.launch_kernel(queueForWork(), kernel.handle, &launch));
  else if (const auto failure = sanitizer::launch(
               device, queueForWork(), {kernel.name, kernel.image->handle, kernel.handle}, launch))
    throw Error(failure->what());
  if (profile::active)
    profile::recordKernel(device, kernel.handle, kernel.name, launch, lastTiming());
}

void WorkStream::finishTransfer(int32_t status, profile::Transfer kind, uint64_t size,
                                const void *host) const {
  plugin.check(status);
  if (profile::active)
    profile::recordTransfer(device.number, kind, size, lastTiming(), host);
}

tgt_rtl_timing WorkStream::lastTiming() const {
  tgt_rtl_timing timing{};
  plugin.get_timing(acquired, &timing);
  return timing;
}

char *WorkStream::stage(uint64_t size) {
  if (stagedBytes + size > maxStagedBytes)
    wait();
  stagedBytes += size;
  return static_cast<char *>(staging.allocate(size));
}

void WorkStream::writePieces(std::span<const Piece> pieces, bool blockIsBlank) {
  while (!pieces.empty()) {
    const std::span<const Piece> group = takeGroup(pieces, blockIsBlank ? maxBridgedGap : 0);
    const Piece &first = group.front();
    if (group.size() == 1) {
      write(first.device, first.host, first.size);
      continue;
    }
    char *buffer = stage(spanOf(group));
    if (blockIsBlank)
      std::memset(buffer, 0, spanOf(group));
    for (const Piece &piece : group)
      std::memcpy(buffer + (piece.device - first.device), piece.host, piece.size);
    write(first.device, buffer, spanOf(group));
  }
}

void WorkStream::readPieces(std::span<const Piece> pieces) {
  while (!pieces.empty()) {
    const std::span<const Piece> group = takeGroup(pieces, maxBridgedGap);
    const Piece &first = group.front();
    if (group.size() == 1) {
      read(first.host, first.device, first.size);
      continue;
    }
    char *buffer = stage(spanOf(group));
    read(buffer, first.device, spanOf(group));
    for (const Piece &piece : group)
      deliveries.push_back({piece.host, buffer + (piece.device - first.device), piece.size});
  }
}

void WorkStream::deliverAtWait(const Piece &piece) {
  usesHostMemory = true;
  deliveries.push_back({piece.host, pointerTo(piece.device), piece.size});
}

void WorkStream::finish() {
  if (mayStayQueued && !usesHostMemory) {
    if (pendingOperations == 0)
      return;
    if (device.backlog->tryHold(acquired)) {
      acquired = nullptr;
      pendingOperations = 0;
      return;
    }
  }
  wait();
}

void WorkStream::release(OffloadDevice::Storage storage, uint64_t size) {
  if (holdsBacklog())
    device.backlog->releaseWhenDone(storage, size);
  else
    device.release(storage);
}

void WorkStream::wait() {
  if (holdsBacklog())
    device.backlog->finish();
  usesHostMemory = false;
  if (std::exchange(pendingOperations, 0) != 0)
    plugin.check(plugin.synchronize(acquired));
  for (const Delivery &delivery : deliveries)
    std::memcpy(delivery.host, delivery.staged, delivery.size);
  deliveries.clear();
  if (sanitizer::isActive())
    sanitizer::copiesDone();
  staging.release();
  stagedBytes = 0;
}

} // namespace ompspirv
