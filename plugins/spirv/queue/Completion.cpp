// The half of `Queue` that waits for submissions and finishes them.
#include "queue/Queue.h"

#include "os/HostState.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace ompspirv {

size_t Queue::unreadMessageSlots() const {
  size_t count = 0;
  forEachInFlight([&](const Submission &submission) { count += submission.messages.size(); });
  return count;
}

bool Queue::hasStagedRetrievals() const {
  bool any = false;
  forEachInFlight([&](const Submission &submission) { any |= !submission.retrievals.empty(); });
  return any;
}

bool Queue::writesHostMemory() const {
  return open.writesHostMemory || std::ranges::any_of(closed, &Submission::writesHostMemory);
}

std::string Queue::suspects(const DriverProgram *culprit) const {
  std::vector<const std::string *> labels;
  forEachInFlight([&](const Submission &submission) {
    for (const auto &[program, label] : submission.kernels)
      if ((culprit == nullptr || program == culprit) && std::ranges::count(labels, label) == 0)
        labels.push_back(label);
  });
  std::string text;
  for (const std::string *label : labels)
    text += (text.empty() ? "" : " or ") + *label;
  return text;
}

bool Queue::poll(Ticket ticket) { return advanceTo(ticket, false); }

void Queue::wait(Ticket ticket) { advanceTo(ticket, true); }

bool Queue::advanceTo(Ticket ticket, bool mayBlock) {
  if (ticket > lastTicket)
    throw Error("this queue of ", device.info.name, " has issued no ticket ", ticket);
  if (!closed.empty() && closed.front().ticket <= ticket) {
    DriverEvent &end = *closed[ticket - closed.front().ticket].end;
    try {
      const DefaultFloatingPoint floatingPoint;
      if (mayBlock)
        end.wait();
      else if (!end.isDone())
        return false;
      stream->checkUpTo(end);
    } catch (const Error &) {
      // Later work must end too before its buffers can go. That wait also names the kernel.
      drain();
      throw;
    }
    finishClosedUpTo(ticket);
    if (isIdle())
      stagingUsed = 0;
  }
  reportFailureUpTo(ticket);
  return true;
}

void Queue::synchronize() {
  drain();
  reportFailureUpTo(UINT64_MAX);
}

void Queue::drain() {
  if (std::exchange(streamNeedsWait, false) || exposed) {
    try {
      const DefaultFloatingPoint floatingPoint;
      batcher.endRun();
      stream->wait();
    } catch (const Error &error) {
      const auto *known = dynamic_cast<const LaunchFailure *>(&error);
      const std::string labels = suspects(known != nullptr ? known->program : nullptr);
      discardWork();
      if (labels.empty())
        throw;
      throw Error(labels, " did not finish: ", error.what());
    }
  }
  finishClosedUpTo(lastTicket);
  // The open submission gets a number too, so that later tickets report its failure.
  if (open.hasCommands)
    ++lastTicket;
  finish(open, lastTicket);
  stagingUsed = 0;
}

void Queue::finishClosedUpTo(Ticket ticket) {
  for (; !closed.empty() && closed.front().ticket <= ticket; closed.pop_front())
    finish(closed.front(), closed.front().ticket);
}

void Queue::finish(Submission &submission, Ticket ticket) {
  for (const Submission::StagedRetrieval &retrieval : submission.retrievals)
    std::memcpy(retrieval.host, retrieval.staged, retrieval.size);
  submission.retrievals.clear();
  // Each slot leaves the list before it is read, so nothing is printed twice after an error.
  while (!submission.messages.empty()) {
    auto [label, slot] = std::move(submission.messages.front());
    submission.messages.erase(submission.messages.begin());
    if (slot->hasMessages()) {
      if (streamNeedsWait && !sideStream)
        sideStream = createStream(false);
      if (auto text = slot->deliver(*label, streamNeedsWait ? *sideStream : *stream)) {
        buffers.markCountersDirty();
        if (!failure)
          failure = {ticket, std::move(*text)};
      }
    }
    buffers.giveBack(std::move(slot));
  }
  submission.clear();
}

void Queue::discardWork() noexcept {
  const auto discard = [&](Submission &submission) {
    for (Submission::Messages &messages : submission.messages) {
      messages.slot->needsClearing = true;
      buffers.giveBack(std::move(messages.slot));
    }
    submission.clear();
  };
  batcher.discard();
  std::ranges::for_each(closed, discard);
  closed.clear();
  discard(open);
  stagingUsed = 0;
  buffers.markCountersDirty();
}

void Queue::reportFailureUpTo(Ticket ticket) {
  if (!failure || failure->ticket > ticket)
    return;
  const std::string text = std::move(failure->text);
  failure.reset();
  throw Error(text);
}

void Queue::abandon() noexcept {
  if (std::exchange(streamNeedsWait, false)) {
    try {
      const DefaultFloatingPoint floatingPoint;
      stream->wait();
    } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): see below.
    }
  }
  // The failure that left work behind has been reported, and its host memory may be gone.
  if (!isIdle())
    discardWork();
  failure.reset();
  lastAbandoned.store(lastTicket, std::memory_order_release);
}

} // namespace ompspirv
