#pragma once

#include "queue/Queue.h"

namespace ompspirv {

/// A ticket that any thread may use, also after its queue has been given back. Seeing it done
/// finishes the queue's work up to there, as `Queue::wait` does. The caller holds no queue's mutex.
class Event {
public:
  /// Marks all of the queue's commands so far.
  explicit Event(Queue &queue);

  [[nodiscard]] bool isDone();
  void wait();
  /// Makes that queue's later commands wait for this event.
  void holdBack(Queue &follower);
  /// By the device's clock. Waits for both.
  [[nodiscard]] uint64_t nanosecondsSince(Event &earlier);

private:
  void finishQueuesWork();

  Queue &queue;
  Ticket ticket = 0;
  std::shared_ptr<DriverEvent> marker;
  bool followsStagedRetrieval = false;
  bool followsRetrieval = false;
};

} // namespace ompspirv
