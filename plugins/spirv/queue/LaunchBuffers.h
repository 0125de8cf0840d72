#pragma once

#include "core/Device.h"

namespace ompspirv {

/// The device memory that a queue lends to its kernels, one at a time. Each buffer is made when a
/// kernel first needs it and then kept, so that a launch allocates nothing.
class LaunchBuffers {
public:
  explicit LaunchBuffers(Queue &queue) : queue(queue) {}

  [[nodiscard]] char *scratch(uint64_t size);
  /// Both of these hold zeros wherever a kernel expects them.
  [[nodiscard]] char *reductionCounters();
  [[nodiscard]] char *messages();
  [[nodiscard]] uint64_t messageBytes() const;

  /// After a kernel that did not run to its end, or that wrote messages.
  void markCountersDirty() { countersAreZero = false; }
  void markMessagesDirty() { messagesAreEmpty = false; }
  /// The queue must be idle.
  void releaseLargeOnes();

  /// On the host, to gather the next kernel's parameters in.
  std::vector<uint64_t> parameters;

private:
  Queue &queue;
  Block scratchBlock;
  Block counterBlock;
  Block messageBlock;
  uint64_t scratchBytes = 0;
  bool countersAreZero = false;
  bool messagesAreEmpty = false;
};

} // namespace ompspirv
