#pragma once

#include "core/Device.h"

#include <array>

namespace ompspirv {

/// The buffer into which one launch prints, and in which it says why it stopped.
class MessageSlot {
public:
  static constexpr uint64_t counterBytes = 4 * sizeof(uint64_t);

  explicit MessageSlot(Device &device);

  /// Of each slot of this device.
  [[nodiscard]] static uint64_t bytes(const Device &device);
  [[nodiscard]] char *address() const { return block.get(); }

  /// The rest is for a launch that is done.
  [[nodiscard]] bool hasMessages() const;
  /// Prints what the kernel printed. Returns the text of its failure, if it stopped.
  std::optional<std::string> deliver(const std::string &label, DriverStream &reader);

  bool needsClearing = true;
  /// Where the host can read the buffer's counters once the launch is done.
  const char *counters = nullptr;
  std::array<char, counterBytes> unstagedCounters{};

private:
  Device &device;
  Block block;
};

} // namespace ompspirv
