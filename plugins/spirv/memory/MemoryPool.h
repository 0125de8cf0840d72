#pragma once

#include "core/Arithmetic.h"

#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <set>
#include <unordered_map>

namespace ompspirv {

/// Serves blocks from a few large driver allocations: drivers allocate slowly, and some do work for
/// every live allocation at each launch. Its records lie on the host, which cannot touch the
/// blocks.
class MemoryPool {
public:
  struct Source {
    std::function<void *(uint64_t size)> allocate; ///< Null if the memory has run out.
    std::function<void(void *address)> free;
  };

  /// The most that the pool holds in driver allocations of which no part is in use.
  static constexpr uint64_t maxIdleBytes = mebibytes(32);

  /// Blocks above `threshold` come from the source and go straight back to it.
  MemoryPool(Source source, uint64_t threshold);

  /// Null if the memory has run out.
  [[nodiscard]] void *allocate(uint64_t size);
  /// Returns false if the address is not that of a live block.
  bool free(void *address);
  void releaseIdle();

  /// Whether the range lies in one of the pool's driver allocations.
  [[nodiscard]] bool contains(const void *address, uint64_t size);
  [[nodiscard]] uint64_t usedBytes();

private:
  /// A driver allocation: a slab that small blocks share, or one large block.
  struct Reservation {
    uint64_t size;
    bool isSlab;
  };

  uint64_t takeFromSlab(uint64_t size);
  uint64_t takeWhole(uint64_t size);
  /// Reuses an idle reservation that is not much larger, or asks the source. 0 if it has none.
  uint64_t obtainReservation(uint64_t size, bool isSlab);
  void returnToSlab(uint64_t address, uint64_t size, uint64_t slab);
  void retireReservation(uint64_t address);
  void releaseIdleAbove(uint64_t limit);
  void addGap(uint64_t address, uint64_t size);
  void removeGap(uint64_t address, uint64_t size);

  const Source source;
  const uint64_t threshold;

  std::mutex mutex;
  std::map<uint64_t, Reservation> reservations;
  std::list<uint64_t> idleReservations; ///< Oldest first.
  std::unordered_map<uint64_t, uint64_t> liveSizes;
  std::map<uint64_t, uint64_t> gapSizes;
  std::set<std::pair<uint64_t, uint64_t>> gapsBySize;
  uint64_t liveBytes = 0;
  uint64_t idleBytes = 0;
  uint64_t slabBytes = 0;
};

} // namespace ompspirv
