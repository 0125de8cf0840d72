#include "queue/Queue.h"

#include "common/Error.h"
#include "common/Settings.h"
#include "memory/CopyThreads.h"
#include "os/HostState.h"
#include "queue/MessageText.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <utility>

namespace ompspirv {
namespace {

constexpr uint64_t stagingBytes = kibibytes(256);
constexpr uint64_t largestStagedTransfer = kibibytes(64);
constexpr uint64_t stagingAlignment = 256;

std::atomic<bool> profiling = false;

std::unique_ptr<DriverStream> createStream(Context &context, bool timed) {
  const DefaultFloatingPoint floatingPoint;
  return context.createStream(timed);
}

} // namespace

void Queue::enableProfiling() { profiling = true; }

Queue::Queue(Device &device)
    : device(device), buffers(*this), timed(profiling),
      stream(createStream(*device.context, timed)) {
  // Pinning takes a millisecond, which a program should not find in the time of its first kernel.
  if (device.info.transferMode == TransferMode::Staged)
    staging = device.allocateBlock(stagingBytes, MemoryKind::Host, "staging transfers");
}

template <class Command>
void Queue::enqueue(const Command &command) {
  busy = true;
  try {
    command();
  } catch (const Error &error) {
    // A kernel's fault shows in whichever call comes next.
    if (kernelLabel == nullptr)
      throw;
    throw Error("after the launch of ", *kernelLabel, ", ", error.what());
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
  if (retrieving)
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
  keptWords.push_back(std::move(copy));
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
    stagedRetrievals.push_back({host, staged, size});
  } else {
    if (awaitsStagedData(host, size))
      drain();
    copyUnstaged(host, from, size, Direction::ToHost);
  }
  retrieving = busy;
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
  return std::ranges::any_of(stagedRetrievals, [&](const StagedRetrieval &earlier) {
    return addressOf(earlier.host) < addressOf(host) + size &&
           addressOf(host) < addressOf(earlier.host) + earlier.size;
  });
}

void Queue::prepareLaunch() {
  // A kernel may read host memory, and has the message buffer to itself.
  if (pendingMessages != nullptr || !stagedRetrievals.empty())
    drain();
}

void Queue::launch(const std::string &label, DriverProgram &program, const Grid &grid,
                   std::span<const uint64_t> arguments, const char *messages, Clock *clock) {
  if (clock != nullptr && heldClock == nullptr) {
    clock->acquire();
    heldClock = clock;
  }
  enqueue([&] { stream->launch(program, grid, arguments); });
  kernelLabel = &label;
  timingKernel = true;
  if (messages == nullptr)
    return;
  if (device.info.transferMode != TransferMode::HostCopy)
    retrieve(messageCounters.data(), messages, sizeof messageCounters);
  // `retrieve` may have had to wait.
  kernelLabel = &label;
  pendingMessages = messages;
}

void Queue::drain() {
  const std::string *label = kernelLabel;
  const char *messages = pendingMessages;
  waitForStream();
  if (messages != nullptr)
    readMessages(*label, messages);
}

void Queue::waitForStream() {
  if (busy || exposed) {
    try {
      const DefaultFloatingPoint floatingPoint;
      stream->wait();
    } catch (const Error &error) {
      const std::string *label = kernelLabel;
      forgetPendingWork();
      buffers.markCountersDirty();
      buffers.markMessagesDirty();
      if (label == nullptr)
        throw;
      throw Error(*label, " did not finish: ", error.what());
    }
  }
  for (const StagedRetrieval &retrieval : stagedRetrievals)
    std::memcpy(retrieval.host, retrieval.staged, retrieval.size);
  forgetPendingWork();
}

void Queue::forgetPendingWork() {
  busy = false;
  stagingUsed = 0;
  stagedRetrievals.clear();
  retrieving = false;
  keptWords.clear();
  kernelLabel = nullptr;
  pendingMessages = nullptr;
  if (heldClock != nullptr)
    std::exchange(heldClock, nullptr)->release();
}

void Queue::readMessages(const std::string &label, const char *buffer) {
  static_assert(sizeof messageCounters == offsetof(MessageBuffer, failure));
  if (device.info.transferMode == TransferMode::HostCopy)
    std::memcpy(messageCounters.data(), buffer, sizeof messageCounters);
  if (messageCounters == decltype(messageCounters){})
    return;
  buffers.markMessagesDirty();

  const uint64_t used =
      std::min(messageCounters.front(), buffers.messageBytes() - sizeof(MessageBuffer));
  std::vector<char> bytes(sizeof(MessageBuffer) + used);
  retrieve(bytes.data(), buffer, bytes.size());
  waitForStream();
  MessageBuffer header{};
  std::memcpy(&header, bytes.data(), sizeof header);

  printRecords(std::span(bytes).subspan(sizeof header), stdout, stderr);
  if (header.droppedRecords != 0)
    std::fprintf(stderr, "omp-spirv: %s\n",
                 concat(label, " printed more than its buffer holds: ", header.droppedRecords,
                        " calls (", header.requestedBytes - used, " bytes) were dropped. Raise ",
                        settings::printfSize.name, ", now ", device.options.printfBytes)
                     .c_str());
  if (header.failed == 0)
    return;
  buffers.markCountersDirty();
  std::string text = formatRecord(
      std::span(bytes).subspan(offsetof(MessageBuffer, failure), sizeof header.failure));
  text.erase(text.find_last_not_of('\n') + 1);
  if (failure.empty())
    failure = concat(label, " stopped on ", device.info.name, ": ", text);
}

void Queue::synchronize() {
  drain();
  if (!failure.empty())
    throw Error(std::exchange(failure, {}));
}

void Queue::abandon() noexcept {
  if (busy) {
    // The failure that led here has been reported, and the host memory may be gone.
    stagedRetrievals.clear();
    try {
      waitForStream();
    } catch (const std::exception &) {
      forgetPendingWork();
    }
    buffers.markCountersDirty();
    buffers.markMessagesDirty();
  }
  failure.clear();
}

void Queue::beginTiming() {
  drain();
  timingKernel = false;
  timing.start = monotonicNanoseconds();
}

void Queue::endTiming() {
  drain();
  timing.end = monotonicNanoseconds();
  if (timingKernel)
    timing.start =
        timing.end - std::min(stream->lastKernelNanoseconds(), timing.end - timing.start);
}

tgt_rtl_native_handles Queue::exposeNativeHandles() {
  exposed = true;
  return stream->nativeHandles();
}

} // namespace ompspirv
