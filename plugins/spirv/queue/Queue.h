#pragma once

#include "queue/Batcher.h"
#include "queue/LaunchBuffers.h"
#include "queue/Submission.h"

#include <atomic>
#include <deque>

namespace ompspirv {

/// A back end's stream, with the way each transfer takes and what must happen once work is done.
///
/// Commands join the open submission. Asking for a ticket closes it with an event, so that it can
/// be waited for alone. `synchronize` needs no event, so a whole region (copies in, a kernel,
/// copies out, its messages) costs only its commands and one wait.
///
/// Queue.cpp adds commands, and Completion.cpp waits for them.
class Queue {
public:
  /// Queues made from now on are timed, and time each of their operations.
  static void enableProfiling();
  [[nodiscard]] static bool isProfiling();

  /// Up to this size, `submit` is done with the host's data when it returns.
  [[nodiscard]] static uint64_t bytesTakenAtOnce(const DeviceInfo &info);

  Queue(Device &device, bool timed);

  void submit(void *to, const void *host, uint64_t size);
  /// The same, for data that the caller does not keep.
  void submitCopyOf(void *to, std::span<const uint64_t> words);
  void retrieve(void *host, const void *from, uint64_t size);
  void copy(void *to, const void *from, uint64_t size);
  void fill(void *to, uint8_t byte, uint64_t size);

  /// Call before taking anything from `buffers` for the next kernel.
  void prepareLaunch();
  /// `messages` and `clock` are null unless the kernel uses them. The label and the program must
  /// last until the launch is done. `isInLoop` is as in `tgt_rtl_launch`. `times`, unless null,
  /// gets events from before and after the kernel.
  void launch(const std::string &label, DriverProgram &program, const Grid &grid,
              std::span<const uint64_t> arguments, std::unique_ptr<MessageSlot> messages,
              Clock *clock, bool isInLoop, LaunchTimes *times);
  /// Frees the block once the commands so far are done.
  void freeWhenDone(Block block);
  /// Later commands wait for another queue's event. `writesHostMemory`: the work before it does.
  void follow(const std::shared_ptr<DriverEvent> &event, bool writesHostMemory);

  /// Stands for all commands so far.
  [[nodiscard]] Ticket ticket();
  /// The same, but always with a new event, which marks this moment in the stream.
  const Submission &closeSubmission();

  /// These three deliver retrievals and print messages. They throw, once, for a kernel that
  /// stopped.
  [[nodiscard]] bool poll(Ticket ticket);
  void wait(Ticket ticket);
  void synchronize();
  /// Like `synchronize`, but leaves a kernel that stopped for those three to report.
  void drain();
  /// Makes the queue fit for its next user, whatever failed.
  void abandon() noexcept;

  [[nodiscard]] bool isIdle() const { return closed.empty() && !open.hasCommands; }
  [[nodiscard]] size_t unreadMessageSlots() const;
  [[nodiscard]] bool hasStagedRetrievals() const;
  [[nodiscard]] bool writesHostMemory() const;
  /// Whether the queue has been given back since it issued this ticket. Needs no lock.
  [[nodiscard]] bool belongsToEarlierUser(Ticket ticket) const { return ticket <= lastAbandoned; }

  /// Runs one of the operations above, and times it if profiling is on.
  template <class Operation>
  void perform(const Operation &operation) {
    if (!profiled) {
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
  const bool timed; ///< Its events tell the time.
  LaunchBuffers buffers;
  /// A queue has one user, but any thread may wait for its events, and then finishes its work. So
  /// whoever lets events out holds this during each call.
  std::mutex mutex;

private:
  struct Failure {
    Ticket ticket;
    std::string text;
  };

  template <class Command>
  void enqueue(const Command &command);
  /// The same, but leaves held launches where they are.
  template <class Command>
  void attempt(const Command &command);
  void enqueueCopy(void *to, const void *from, uint64_t size, Direction direction);
  /// Null unless a transfer of this size should go through the staging buffer.
  char *reserveStaging(uint64_t size);
  void copyUnstaged(void *to, const void *from, uint64_t size, Direction direction);
  [[nodiscard]] bool awaitsStagedData(const void *host, uint64_t size) const;
  [[nodiscard]] std::unique_ptr<DriverStream> createStream(bool withTimes) const;
  void beginTiming();
  void endTiming();

  /// Calls `visit` with each submission in flight, the oldest first.
  template <class Visit>
  void forEachInFlight(const Visit &visit) const {
    for (const Submission &submission : closed)
      visit(submission);
    visit(open);
  }
  /// The labels of the kernels in flight, or only that of `culprit`, joined by "or".
  [[nodiscard]] std::string suspects(const DriverProgram *culprit = nullptr) const;
  bool advanceTo(Ticket ticket, bool mayBlock);
  /// Does the host's part of a submission whose commands are done.
  void finish(Submission &submission, Ticket ticket);
  void finishClosedUpTo(Ticket ticket);
  /// For when the outcome of the work is unknown, or no longer wanted.
  void discardWork() noexcept;
  void reportFailureUpTo(Ticket ticket);

  const bool profiled;
  const std::unique_ptr<DriverStream> stream;
  Batcher batcher{*stream, device.info.batchSize};
  /// Reads one kernel's messages while later kernels occupy `stream`.
  std::unique_ptr<DriverStream> sideStream;
  bool streamNeedsWait = false;
  bool exposed = false;

  std::deque<Submission> closed;
  Submission open;
  Ticket lastTicket = 0;
  std::atomic<Ticket> lastAbandoned = 0;
  std::optional<Failure> failure; ///< The first that has not been reported.

  /// Submissions take pieces from its front. It starts afresh whenever the queue is idle.
  Block staging;
  uint64_t stagingUsed = 0;

  tgt_rtl_timing timing{};
  LaunchTimes profiledKernel;
};

} // namespace ompspirv
