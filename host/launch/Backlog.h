#pragma once

#include "host/devices/Runtime.h"

#include <optional>
#include <vector>

namespace ompspirv {

/// The work that directives have left queued on a device, and what must last until it is done.
///
/// One thread at a time holds it; the others wait for their work as usual. The compiler sees to it
/// that the holder calls `finishHeld` before it does anything that could tell (QueueRegions.cpp).
class Backlog {
public:
  explicit Backlog(OffloadDevice &device) : device(device) {}

  /// This thread's, or null.
  static Backlog *held();
  /// Waits for this thread's queued work, unless that is on `except`.
  static void finishHeld(const OffloadDevice *except = nullptr);

  /// Takes over the queue, with the work in it. False if another thread holds the backlog.
  bool tryHold(tgt_rtl_queue *withWork);
  /// For any thread. Once work has failed, it throws for each.
  void awaitWork();

  /// Rises each time that the work is finished. Never 0.
  [[nodiscard]] uint64_t number() const { return finished + 1; }

  // The rest is for the holder.

  /// For one more operation.
  tgt_rtl_queue *queueForWork();
  void keepLoaded(OffloadDevice::LoadedModule &image);
  void releaseWhenDone(OffloadDevice::Storage storage, uint64_t size);
  /// Waits, and lets go of the backlog.
  void finish();

  /// Drivers keep a record of each operation until the next wait.
  static constexpr uint32_t maxOperations = 4096;

private:
  void releaseBlocks();

  OffloadDevice &device;
  std::mutex mutex; ///< Held over each wait.
  std::string failure;
  std::atomic<tgt_rtl_queue *> queue = nullptr;
  std::atomic<uint64_t> finished = 0;
  std::optional<Target> target; ///< Makes `exit` on another thread wait.
  uint32_t operations = 0;
  std::vector<OffloadDevice::LoadedModule *> images;
  std::vector<OffloadDevice::Storage> blocks;
  uint64_t blockBytes = 0;
};

} // namespace ompspirv
