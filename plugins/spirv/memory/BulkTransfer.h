#pragma once

#include "backends/Backend.h"

#include <atomic>
#include <mutex>

namespace ompspirv {

/// Moves large ranges of pageable memory. Drivers stage them through one pinned buffer on one
/// thread; here each copy thread has its own, so that copying and DMA overlap.
class BulkTransfer {
public:
  explicit BulkTransfer(Context &context);

  /// Whether this would beat the driver's own staging. Ask once for each transfer.
  [[nodiscard]] bool repays(uint64_t size);

  /// Returns when the data has arrived.
  void copy(void *to, const void *from, uint64_t size, Direction direction);

private:
  struct Lane {
    std::unique_ptr<DriverStream> stream;
    void *buffer = nullptr; ///< Stays null if no memory can be pinned.
  };

  void copyPiece(Lane &lane, char *to, const char *from, uint64_t size, Direction direction);

  Context &context;
  std::atomic<uint64_t> offeredBytes = 0;
  std::mutex mutex;
  std::vector<Lane> lanes;
};

} // namespace ompspirv
