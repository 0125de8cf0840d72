#pragma once

#include "Backend.h"

#include <mutex>

namespace ompspirv {

/// Moves large ranges of pageable memory. Drivers stage them through one pinned buffer on one
/// thread; here each copy thread has its own, so that copying and DMA overlap.
class BulkTransfer {
public:
  /// Whether this beats the driver's own staging.
  [[nodiscard]] static bool repays(uint64_t size);

  explicit BulkTransfer(Context &context);

  /// Returns when the data has arrived.
  void copy(void *to, const void *from, uint64_t size, Direction direction);

private:
  struct Lane {
    std::unique_ptr<Stream> stream;
    void *buffer = nullptr; ///< Stays null if no memory can be pinned.
  };

  void copyPiece(Lane &lane, char *to, const char *from, uint64_t size, Direction direction);

  Context &context;
  std::mutex mutex;
  std::vector<Lane> lanes;
};

} // namespace ompspirv
