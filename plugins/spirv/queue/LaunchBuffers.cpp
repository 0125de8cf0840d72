#include "queue/LaunchBuffers.h"

#include "common/Settings.h"
#include "omp-spirv/Messages.h"
#include "queue/Queue.h"

#include <algorithm>
#include <cstring>

namespace ompspirv {
namespace {

constexpr uint64_t mostMessageBytesInFlight = mebibytes(128);
constexpr uint64_t mostMessageSlotsInFlight = 64;

/// The work in flight may hold the memory that is missing, so a failure is tried again after it.
template <class Allocate>
auto allocateOrDrain(Queue &queue, const Allocate &allocate) {
  try {
    return allocate();
  } catch (const Error &) {
    if (queue.isIdle())
      throw;
  }
  queue.drain();
  return allocate();
}

} // namespace

char *LaunchBuffers::scratch(uint64_t size) {
  if (size <= scratchBytes)
    return scratchBlock.get();
  scratchBytes = 0;
  queue.freeWhenDone(std::move(scratchBlock));
  scratchBlock = allocateOrDrain(queue, [&] {
    return queue.device.allocateBlock(
        size, MemoryKind::Device,
        concat("the teams' memory and stacks (see ", settings::stackSize.name, ")"));
  });
  scratchBytes = size;
  return scratchBlock.get();
}

char *LaunchBuffers::reductionCounters() {
  if (!counterBlock)
    counterBlock =
        queue.device.allocateBlock(reductionCounterBytes, MemoryKind::Device, "reductions");
  // A kernel that ends leaves them zero. One whose messages are unread may have stopped halfway.
  if (!countersAreZero || queue.unreadMessageSlots() != 0)
    queue.fill(counterBlock.get(), 0, reductionCounterBytes);
  countersAreZero = true;
  return counterBlock.get();
}

std::unique_ptr<MessageSlot> LaunchBuffers::takeMessageSlot() {
  Device &device = queue.device;
  const uint64_t budget = std::min(mostMessageBytesInFlight, device.info.memoryBytes / 32);
  if (queue.unreadMessageSlots() >=
      std::clamp<uint64_t>(budget / MessageSlot::bytes(device), 1, mostMessageSlotsInFlight))
    queue.drain();
  allocateOrDrain(queue, [&] {
    if (spareSlots.empty())
      spareSlots.push_back(std::make_unique<MessageSlot>(device));
  });
  std::unique_ptr<MessageSlot> slot = std::move(spareSlots.back());
  spareSlots.pop_back();
  if (slot->needsClearing) {
    // `fill` would wait for the kernels in flight, though none of them has this slot.
    if (device.info.transferMode == TransferMode::HostCopy)
      std::memset(slot->address(), 0, sizeof(MessageBuffer));
    else
      queue.fill(slot->address(), 0, sizeof(MessageBuffer));
    slot->needsClearing = false;
  }
  return slot;
}

void LaunchBuffers::releaseLargeOnes() {
  scratchBlock.reset();
  scratchBytes = 0;
  spareSlots.clear();
}

} // namespace ompspirv
