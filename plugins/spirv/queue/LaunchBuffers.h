#pragma once

#include "queue/MessageSlot.h"

namespace ompspirv {

/// The device memory that a queue lends to its kernels. Each buffer is made when a kernel first
/// needs it and then kept, so that a launch allocates nothing. A queue's kernels run one after
/// another and share these, except that each keeps its messages until the host has read them.
class LaunchBuffers {
public:
  explicit LaunchBuffers(Queue &queue) : queue(queue) {}

  [[nodiscard]] char *scratch(uint64_t size);
  /// They hold zeros when the next kernel starts.
  [[nodiscard]] char *reductionCounters();
  /// After a kernel that did not run to its end.
  void markCountersDirty() { countersAreZero = false; }

  /// An empty one. Waits for earlier launches if they hold too many.
  [[nodiscard]] std::unique_ptr<MessageSlot> takeMessageSlot();
  void giveBack(std::unique_ptr<MessageSlot> slot) { spareSlots.push_back(std::move(slot)); }

  /// The queue must be idle.
  void releaseLargeOnes();

  /// On the host, to gather the next kernel's parameters in.
  std::vector<uint64_t> parameters;

private:
  Queue &queue;
  Block scratchBlock;
  Block counterBlock;
  uint64_t scratchBytes = 0;
  bool countersAreZero = false;
  std::vector<std::unique_ptr<MessageSlot>> spareSlots;
};

} // namespace ompspirv
