#include "queue/Queue.h"

#include "common/Error.h"
#include "kernels/HostProgram.h"
#include "memory/CopyThreads.h"
#include "os/HostState.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

namespace ompspirv {
namespace {

constexpr uint64_t stagingBytes = kibibytes(256);
constexpr uint64_t largestStagedTransfer = kibibytes(64);
constexpr uint64_t stagingAlignment = 256;
/// Bounds what piles up for a user who takes tickets and never waits.
constexpr size_t mostSubmissionsInFlight = 512;

std::atomic<bool> profiling = false;

} // namespace

void Queue::enableProfiling() { profiling = true; }

bool Queue::isProfiling() { return profiling; }

uint64_t Queue::bytesTakenAtOnce(const DeviceInfo &info) {
  if (info.transferMode == TransferMode::HostCopy)
    return UINT64_MAX;
  return info.transferMode == TransferMode::Staged ? largestStagedTransfer : 0;
}

std::unique_ptr<DriverStream> Queue::createStream(bool withTimes) const {
  const DefaultFloatingPoint floatingPoint;
  return device.context->createStream(withTimes);
}

Queue::Queue(Device &device, bool timed)
    : device(device), timed(timed), buffers(*this), profiled(timed && profiling),
      stream(createStream(timed)) {
  // Pinning takes a millisecond, which a program should not find in the time of its first kernel.
  if (device.info.transferMode == TransferMode::Staged)
    staging = device.allocateBlock(stagingBytes, MemoryKind::Host, "staging transfers");
}

template <class Command>
void Queue::enqueue(const Command &command) {
  attempt([&] {
    batcher.endRun();
    command();
  });
}

template <class Command>
void Queue::attempt(const Command &command) {
  streamNeedsWait = open.hasCommands = true;
  try {
    command();
  } catch (const Error &error) {
    // A kernel's fault shows in whichever call comes next.
    const std::string labels = suspects();
    if (labels.empty())
      throw;
    throw Error("after the launch of ", labels, ", ", error.what());
  }
}

void Queue::submit(void *to, const void *host, uint64_t size) {
  if (size == 0)
    return;
  if (device.info.transferMode == TransferMode::HostCopy) {
    drain();
    copyHostMemory(to, host, size);
    return;
  }
  // The source may be what an earlier retrieval has yet to deliver.
  if (writesHostMemory())
    drain();
  if (char *staged = reserveStaging(size)) {
    std::memcpy(staged, host, size);
    enqueueCopy(to, staged, size, Direction::ToDevice);
  } else {
    copyUnstaged(to, host, size, Direction::ToDevice);
  }
}

void Queue::submitCopyOf(void *to, std::span<const uint64_t> words) {
  // Kept only afterwards, since `submit` may drain. Moving a vector leaves its elements in place.
  std::vector<uint64_t> copy(words.begin(), words.end());
  submit(to, copy.data(), words.size_bytes());
  if (open.hasCommands)
    open.words.push_back(std::move(copy));
}

void Queue::retrieve(void *host, const void *from, uint64_t size) {
  if (size == 0)
    return;
  if (device.info.transferMode == TransferMode::HostCopy) {
    drain();
    copyHostMemory(host, from, size);
    return;
  }
  if (char *staged = reserveStaging(size)) {
    enqueueCopy(staged, from, size, Direction::ToHost);
    open.retrievals.push_back({host, staged, size});
  } else {
    if (awaitsStagedData(host, size))
      drain();
    copyUnstaged(host, from, size, Direction::ToHost);
  }
  open.writesHostMemory = open.hasCommands;
}

void Queue::copy(void *to, const void *from, uint64_t size) {
  if (size == 0 || to == from)
    return;
  if (device.info.transferMode == TransferMode::HostCopy) {
    drain();
    copyHostMemory(to, from, size);
    return;
  }
  if (addressOf(to) >= addressOf(from) + size || addressOf(from) >= addressOf(to) + size) {
    enqueueCopy(to, from, size, Direction::WithinDevice);
    return;
  }
  // No driver copies between ranges that overlap.
  char *detour = buffers.scratch(size);
  enqueueCopy(detour, from, size, Direction::WithinDevice);
  enqueueCopy(to, detour, size, Direction::WithinDevice);
}

void Queue::fill(void *to, uint8_t byte, uint64_t size) {
  if (size == 0)
    return;
  if (device.info.transferMode == TransferMode::HostCopy) {
    drain();
    std::memset(to, byte, size);
    return;
  }
  enqueue([&] { stream->fill(to, byte, size); });
}

void Queue::enqueueCopy(void *to, const void *from, uint64_t size, Direction direction) {
  enqueue([&] { stream->copy(to, from, size, direction); });
}

char *Queue::reserveStaging(uint64_t size) {
  if (!staging || size > largestStagedTransfer)
    return nullptr;
  if (stagingUsed + size > stagingBytes)
    drain();
  return staging.get() + std::exchange(stagingUsed, roundUp(stagingUsed + size, stagingAlignment));
}

void Queue::copyUnstaged(void *to, const void *from, uint64_t size, Direction direction) {
  const void *host = direction == Direction::ToDevice ? from : to;
  if (device.info.transferMode == TransferMode::Staged && !device.isPinned(host, size) &&
      device.bulkTransfer.repays(size)) {
    drain();
    device.bulkTransfer.copy(to, from, size, direction);
  } else {
    enqueueCopy(to, from, size, direction);
  }
}

bool Queue::awaitsStagedData(const void *host, uint64_t size) const {
  bool overlaps = false;
  forEachInFlight([&](const Submission &submission) {
    for (const Submission::StagedRetrieval &earlier : submission.retrievals)
      overlaps |= addressOf(earlier.host) < addressOf(host) + size &&
                  addressOf(host) < addressOf(earlier.host) + earlier.size;
  });
  return overlaps;
}

void Queue::prepareLaunch() {
  // A kernel may read the host memory that they are meant for.
  if (hasStagedRetrievals())
    drain();
}

void Queue::launch(const std::string &label, DriverProgram &program, const Grid &grid,
                   std::span<const uint64_t> arguments, std::unique_ptr<MessageSlot> messages,
                   Clock *clock, bool isInLoop, LaunchTimes *times) {
  // First, since it may drain, and all that follows must belong to one submission.
  char *counters = messages ? reserveStaging(MessageSlot::counterBytes) : nullptr;
  if (clock != nullptr && !open.clock)
    open.clock = clock->acquire();
  if (profiled && times == nullptr)
    times = &profiledKernel;
  if (isInLoop && times == nullptr && !exposed && !program.isHostCode)
    attempt([&] { batcher.launch(program, grid, arguments); });
  else
    enqueue([&] {
      if (times != nullptr)
        times->start = stream->recordTime();
      if (!program.isHostCode)
        return stream->launch(program, grid, arguments);
      stream->wait();
      static_cast<HostProgram &>(program).run(grid, arguments);
    });
  if (std::ranges::count(open.kernels, &program, &Submission::LaunchedKernel::program) == 0)
    open.kernels.push_back({&program, &label});
  MessageSlot *slot = messages.get();
  if (slot != nullptr) {
    // Should the copy below fail, the counters read as zero, and the slot is not trusted again.
    slot->counters = slot->unstagedCounters.data();
    slot->unstagedCounters = {};
    slot->needsClearing = true;
    open.messages.push_back({&label, std::move(messages)});
  }
  if (times != nullptr)
    enqueue([&] { times->end = stream->recordTime(); });
  if (profiled)
    profiledKernel = *times;
  if (slot == nullptr)
    return;
  if (device.info.transferMode == TransferMode::HostCopy) {
    slot->counters = slot->address();
  } else {
    if (counters == nullptr)
      counters = slot->unstagedCounters.data();
    enqueueCopy(counters, slot->address(), MessageSlot::counterBytes, Direction::ToHost);
    slot->counters = counters;
  }
  slot->needsClearing = false;
}

void Queue::freeWhenDone(Block block) {
  if (block && (!isIdle() || exposed))
    (open.hasCommands || exposed ? open : closed.back()).blocks.push_back(std::move(block));
}

void Queue::follow(const std::shared_ptr<DriverEvent> &event, bool writesHostMemory) {
  enqueue([&] { stream->follow(event); });
  open.writesHostMemory |= writesHostMemory;
}

Ticket Queue::ticket() {
  return open.hasCommands || exposed ? closeSubmission().ticket : lastTicket;
}

const Submission &Queue::closeSubmission() {
  if (closed.size() == mostSubmissionsInFlight)
    drain();
  enqueue([&] { open.end = stream->record(); });
  open.ticket = ++lastTicket;
  return closed.emplace_back(std::exchange(open, {}));
}

void Queue::beginTiming() {
  drain();
  profiledKernel = {};
  timing.start = monotonicNanoseconds();
}

void Queue::endTiming() {
  drain();
  timing.end = monotonicNanoseconds();
  if (const auto &[start, end] = profiledKernel; end)
    timing.start = timing.end - std::min(end->nanosecondsSince(*start), timing.end - timing.start);
}

tgt_rtl_native_handles Queue::exposeNativeHandles() {
  batcher.endRun();
  exposed = true;
  return stream->nativeHandles();
}

} // namespace ompspirv
