#include "memory/MemoryPool.h"

#include <algorithm>
#include <bit>

namespace ompspirv {
namespace {

constexpr uint64_t granule = 64;
constexpr uint64_t largestSlabBlock = mebibytes(1);
constexpr uint64_t smallestSlab = mebibytes(2);
constexpr uint64_t largestSlab = mebibytes(32);

/// Arrays start on a boundary that suits a GPU's widest loads.
constexpr uint64_t alignmentFor(uint64_t size) { return size >= kibibytes(1) ? 256 : granule; }

} // namespace

MemoryPool::MemoryPool(Source source, uint64_t threshold)
    : source(std::move(source)), threshold(threshold) {}

void *MemoryPool::allocate(uint64_t size) {
  if (size > INT64_MAX)
    return nullptr;
  size = roundUp(std::max<uint64_t>(size, 1), granule);
  const std::scoped_lock lock(mutex);
  const uint64_t address =
      size <= std::min(threshold, largestSlabBlock) ? takeFromSlab(size) : takeWhole(size);
  if (address != 0) {
    liveSizes.emplace(address, size);
    liveBytes += size;
  }
  return pointerTo(address);
}

bool MemoryPool::free(void *address) {
  const std::scoped_lock lock(mutex);
  const auto live = liveSizes.extract(addressOf(address));
  if (live.empty())
    return false;
  liveBytes -= live.mapped();
  const auto reservation = std::prev(reservations.upper_bound(live.key()));
  if (reservation->second.isSlab) {
    returnToSlab(live.key(), live.mapped(), reservation->first);
  } else if (live.mapped() <= threshold) {
    retireReservation(reservation->first);
  } else {
    reservations.erase(reservation);
    source.free(address);
  }
  return true;
}

void MemoryPool::releaseIdle() {
  const std::scoped_lock lock(mutex);
  releaseIdleAbove(0);
}

bool MemoryPool::contains(const void *address, uint64_t size) {
  const std::scoped_lock lock(mutex);
  const auto next = reservations.upper_bound(addressOf(address));
  if (next == reservations.begin())
    return false;
  const auto &[start, reservation] = *std::prev(next);
  return addressOf(address) + size <= start + reservation.size;
}

uint64_t MemoryPool::usedBytes() {
  const std::scoped_lock lock(mutex);
  return liveBytes;
}

uint64_t MemoryPool::takeFromSlab(uint64_t size) {
  const uint64_t alignment = alignmentFor(size);
  auto gap = gapsBySize.lower_bound({size, 0});
  if (gap != gapsBySize.end() && -gap->second % alignment + size > gap->first)
    gap = gapsBySize.lower_bound({size + alignment - granule, 0});

  uint64_t start = 0;
  uint64_t room = 0;
  if (gap != gapsBySize.end()) {
    std::tie(room, start) = *gap;
    removeGap(start, room);
  } else {
    start = obtainReservation(std::clamp(std::bit_floor(slabBytes / 2), smallestSlab, largestSlab),
                              true);
    if (start == 0)
      return takeWhole(size);
    room = reservations.at(start).size;
    slabBytes += room;
  }
  const uint64_t padding = -start % alignment;
  addGap(start, padding);
  addGap(start + padding + size, room - padding - size);
  return start + padding;
}

uint64_t MemoryPool::takeWhole(uint64_t size) { return obtainReservation(size, false); }

uint64_t MemoryPool::obtainReservation(uint64_t size, bool isSlab) {
  for (auto idle = idleReservations.rbegin(); idle != idleReservations.rend(); ++idle) {
    const uint64_t address = *idle;
    Reservation &reservation = reservations.at(address);
    if (reservation.size >= size && reservation.size - size <= size / 4) {
      idleReservations.erase(std::next(idle).base());
      idleBytes -= reservation.size;
      reservation.isSlab = isSlab;
      return address;
    }
  }
  void *fresh = source.allocate(size);
  if (fresh == nullptr && !idleReservations.empty()) {
    releaseIdleAbove(0);
    fresh = source.allocate(size);
  }
  if (fresh != nullptr)
    reservations.emplace(addressOf(fresh), Reservation{size, isSlab});
  return addressOf(fresh);
}

void MemoryPool::returnToSlab(uint64_t address, uint64_t size, uint64_t slab) {
  const uint64_t slabSize = reservations.at(slab).size;
  if (const auto after = gapSizes.find(address + size);
      after != gapSizes.end() && after->first != slab + slabSize) {
    size += after->second;
    removeGap(after->first, after->second);
  }
  if (const auto next = gapSizes.lower_bound(address); next != gapSizes.begin() && address != slab)
    if (const auto [start, room] = *std::prev(next); start + room == address) {
      removeGap(start, room);
      address = start;
      size += room;
    }
  if (size == slabSize) {
    slabBytes -= slabSize;
    retireReservation(slab);
  } else {
    addGap(address, size);
  }
}

void MemoryPool::retireReservation(uint64_t address) {
  idleReservations.push_back(address);
  idleBytes += reservations.at(address).size;
  // Whoever raises the threshold wants a few such blocks kept.
  releaseIdleAbove(threshold > maxIdleBytes ? saturatingProduct(threshold, 4) : maxIdleBytes);
}

void MemoryPool::releaseIdleAbove(uint64_t limit) {
  while (idleBytes > limit) {
    const auto oldest = reservations.extract(idleReservations.front());
    idleReservations.pop_front();
    idleBytes -= oldest.mapped().size;
    source.free(pointerTo(oldest.key()));
  }
}

void MemoryPool::addGap(uint64_t address, uint64_t size) {
  if (size == 0)
    return;
  gapSizes.emplace(address, size);
  gapsBySize.emplace(size, address);
}

void MemoryPool::removeGap(uint64_t address, uint64_t size) {
  gapSizes.erase(address);
  gapsBySize.erase({size, address});
}

} // namespace ompspirv
