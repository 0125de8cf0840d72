#pragma once

#include "core/Device.h"

#include <atomic>
#include <deque>

namespace ompspirv {

/// The chosen devices. There is one, and it is never destroyed.
class Plugin {
public:
  /// Finds the devices at the first call. Throws `Error` for a bad setting, and in a forked child.
  static Plugin &get();

  /// Whether this process was forked from one that had started the drivers. Their threads and
  /// locks did not come along, so it must not touch them or anything that they own.
  [[nodiscard]] static bool isForkedChild();
  static void refuseForkedChild();

  [[nodiscard]] const Findings &findings() const { return chosen; }
  [[nodiscard]] const DeviceInfo &info(int32_t number) const;
  /// Opens the device at its first use.
  [[nodiscard]] Device &device(int32_t number);

  const Options options;

private:
  struct Slot {
    std::mutex mutex;
    std::atomic<Device *> device = nullptr;
  };

  Plugin();
  [[nodiscard]] size_t checkedIndex(int32_t number) const;

  Findings chosen;
  std::deque<Slot> slots;
};

} // namespace ompspirv
