#pragma once

#include "core/Device.h"
#include "queue/LaunchBuffers.h"

#include <list>

namespace ompspirv {

/// A back end's stream, with the way each transfer takes and what must happen once work is done.
/// A whole region (copies in, a kernel, copies out, its messages) normally costs one wait.
class Queue {
public:
  /// Queues made from now on time their kernels.
  static void enableProfiling();

  explicit Queue(Device &device);

  void submit(void *to, const void *host, uint64_t size);
  /// The same, for data that the caller does not keep.
  void submitCopyOf(void *to, std::span<const uint64_t> words);
  void retrieve(void *host, const void *from, uint64_t size);
  void copy(void *to, const void *from, uint64_t size);
  void fill(void *to, uint8_t byte, uint64_t size);

  /// Call before taking anything from `buffers` for the next kernel.
  void prepareLaunch();
  /// `messages` and `clock` are null unless the kernel uses them. The label must last until the
  /// next wait.
  void launch(const std::string &label, DriverProgram &program, const Grid &grid,
              std::span<const uint64_t> arguments, const char *messages, Clock *clock);

  /// Waits and prints messages. A kernel that stopped is reported by the next `synchronize`.
  void drain();
  void synchronize();
  /// Makes the queue fit for its next user, whatever failed.
  void abandon() noexcept;

  /// Runs one of the operations above, and times it if profiling is on.
  template <class Operation>
  void perform(const Operation &operation) {
    if (!timed) {
      operation();
      return;
    }
    beginTiming();
    operation();
    endTiming();
  }
  [[nodiscard]] tgt_rtl_timing lastTiming() const { return timing; }

  /// The program may now add commands of its own, so every later wait goes to the driver.
  [[nodiscard]] tgt_rtl_native_handles exposeNativeHandles();

  Device &device;
  LaunchBuffers buffers;

private:
  /// A retrieval that has reached, or will reach, only the staging buffer.
  struct StagedRetrieval {
    void *host;
    const char *staged;
    uint64_t size;
  };

  template <class Command>
  void enqueue(const Command &command);
  void enqueueCopy(void *to, const void *from, uint64_t size, Direction direction);
  /// Null unless a transfer of this size should go through the staging buffer.
  char *reserveStaging(uint64_t size);
  void copyUnstaged(void *to, const void *from, uint64_t size, Direction direction);
  [[nodiscard]] bool awaitsStagedData(const void *host, uint64_t size) const;
  void waitForStream();
  void readMessages(const std::string &label, const char *buffer);
  void forgetPendingWork();
  void beginTiming();
  void endTiming();

  const bool timed;
  const std::unique_ptr<DriverStream> stream;
  bool busy = false;
  bool exposed = false;

  Block staging;
  uint64_t stagingUsed = 0;
  std::vector<StagedRetrieval> stagedRetrievals;
  bool retrieving = false;
  std::list<std::vector<uint64_t>> keptWords;

  const std::string *kernelLabel = nullptr; ///< Of the latest kernel in flight.
  const char *pendingMessages = nullptr;
  std::array<uint64_t, 4> messageCounters{};
  Clock *heldClock = nullptr;
  std::string failure;

  tgt_rtl_timing timing{};
  bool timingKernel = false;
};

} // namespace ompspirv
