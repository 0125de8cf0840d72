#include "queue/Event.h"

#include "os/HostState.h"

namespace ompspirv {

Event::Event(Queue &queue) : queue(queue) {
  const std::scoped_lock lock(queue.mutex);
  const Submission &submission = queue.closeSubmission();
  ticket = submission.ticket;
  marker = submission.end;
  followsStagedRetrieval = queue.hasStagedRetrievals();
  followsRetrieval = queue.writesHostMemory();
}

bool Event::isDone() {
  // If the queue's user is in a call, which may be a long wait, the answer is "not yet".
  const std::unique_lock lock(queue.mutex, std::try_to_lock);
  return queue.belongsToEarlierUser(ticket) || (lock && queue.poll(ticket));
}

void Event::wait() {
  try {
    // Without the lock, so that the queue's user can go on adding work.
    const DefaultFloatingPoint floatingPoint;
    marker->wait();
  } catch (const Error &) {
    // This fails too, and knows which kernels were in flight.
    finishQueuesWork();
    throw;
  }
  finishQueuesWork();
}

void Event::finishQueuesWork() {
  if (queue.belongsToEarlierUser(ticket))
    return;
  const std::scoped_lock lock(queue.mutex);
  if (!queue.belongsToEarlierUser(ticket))
    queue.wait(ticket);
}

void Event::holdBack(Queue &follower) {
  // Only the host can connect two devices, or copy a retrieval out of the staging buffer.
  if (&follower.device != &queue.device || followsStagedRetrieval) {
    wait();
    return;
  }
  const std::scoped_lock lock(follower.mutex);
  follower.follow(marker, followsRetrieval);
}

uint64_t Event::nanosecondsSince(Event &earlier) {
  if (&earlier.queue.device != &queue.device || !earlier.queue.timed || !queue.timed)
    throw Error("only events from timed queues of one device have a time between them");
  earlier.wait();
  wait();
  return marker->nanosecondsSince(*earlier.marker);
}

} // namespace ompspirv
