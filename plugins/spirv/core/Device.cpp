#include "core/Device.h"

#include "backends/DriverError.h"
#include "common/Settings.h"
#include "os/HostState.h"
#include "queue/Queue.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace ompspirv {
namespace {

std::unique_ptr<Context> openContext(const FoundDevice &found) {
  const DriverSection section;
  return found.open();
}

/// A fresh array costs a page fault for every page, which is most of the time of mapping it.
void askForHugePages(void *address, uint64_t size) {
  const auto page = static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  const uint64_t padding = -addressOf(address) % page;
  madvise(static_cast<char *>(address) + padding, (size - padding) / page * page, MADV_HUGEPAGE);
}

} // namespace

void BlockDeleter::operator()(char *block) const noexcept {
  try {
    device->free(block, kind);
  } catch (const std::exception &error) {
    std::fprintf(stderr, "omp-spirv: %s\n", error.what());
  }
}

Device::Device(const FoundDevice &found, const Options &options)
    : info(found.info), options(options), context(openContext(found)),
      cache(options.cacheDirectory, options.cacheBytes), bulkTransfer(*context),
      pools{makePool(MemoryKind::Device), makePool(MemoryKind::Host),
            makePool(MemoryKind::Shared)} {}

Device::~Device() = default;

MemoryPool Device::makePool(MemoryKind kind) {
  // The host's use of one block would then lose what a running kernel writes to its neighbour.
  const bool mustStandAlone = kind == MemoryKind::Shared && info.migratesWholeAllocations;
  return {{[this, kind](uint64_t size) { return context->allocate(size, kind); },
           [this, kind](void *address) { context->free(address, kind); }},
          mustStandAlone ? 0 : options.poolThreshold.value_or(MemoryPool::maxIdleBytes)};
}

void *Device::allocate(uint64_t size, MemoryKind kind, std::string_view purpose) {
  void *address = nullptr;
  if (kind != MemoryKind::Device || size <= info.memoryBytes) {
    address = pool(kind).allocate(size);
    if (address == nullptr) {
      releaseSpareMemory();
      address = pool(kind).allocate(size);
    }
  }
  if (address == nullptr)
    throw Error("out of memory on ", info.name, ": cannot allocate ", size, " bytes for ", purpose,
                ", with ", pool(kind).usedBytes(), " in use and ", info.memoryBytes,
                " on the device. ", remedyFor(Cause::OutOfMemory));
  return address;
}

void *Device::allocateData(uint64_t size, MemoryKind kind) {
  void *address = allocate(size, kind, "the program's data");
  // Not for the plugin's own buffers, of which a kernel touches little.
  if (info.transferMode == TransferMode::HostCopy && size >= mebibytes(4))
    askForHugePages(address, size);
  return address;
}

Block Device::allocateBlock(uint64_t size, MemoryKind kind, std::string_view purpose) {
  return {static_cast<char *>(allocate(size, kind, purpose)), {this, kind}};
}

void Device::free(void *address, MemoryKind kind) {
  if (address != nullptr && !pool(kind).free(address))
    throw Error("cannot free ", address, " on ", info.name,
                ": it is not a live allocation of this kind on this device");
}

void Device::releaseSpareMemory() {
  prebuilder.stop();
  {
    const std::scoped_lock lock(queueMutex);
    for (Queue *queue : idleQueues)
      queue->buffers.releaseLargeOnes();
  }
  for (MemoryPool &each : pools)
    each.releaseIdle();
}

void Device::lockHostMemory(void *host, uint64_t size) {
  const std::scoped_lock lock(lockedMutex);
  auto range = lockedRanges.find(addressOf(host));
  if (range == lockedRanges.end())
    range =
        lockedRanges.emplace(addressOf(host), LockedRange{size, 0, context->pin(host, size)}).first;
  ++range->second.count;
}

void Device::unlockHostMemory(void *host) {
  const std::scoped_lock lock(lockedMutex);
  const auto range = lockedRanges.find(addressOf(host));
  if (range == lockedRanges.end())
    throw Error("cannot unlock ", host, " for ", info.name, ": it was not locked");
  if (--range->second.count == 0 && lockedRanges.extract(range).mapped().pinned)
    context->unpin(host);
}

bool Device::isPinned(const void *host, uint64_t size) {
  if (pool(MemoryKind::Host).contains(host, size) || pool(MemoryKind::Shared).contains(host, size))
    return true;
  const std::scoped_lock lock(lockedMutex);
  const auto next = lockedRanges.upper_bound(addressOf(host));
  if (next == lockedRanges.begin())
    return false;
  const auto &[start, range] = *std::prev(next);
  return range.pinned && addressOf(host) + size <= start + range.size;
}

Queue &Device::acquireQueue(bool timed) {
  timed = timed || Queue::isProfiling();
  {
    const std::scoped_lock lock(queueMutex);
    // The one released last has the warmest buffers.
    const auto idle = std::find_if(idleQueues.rbegin(), idleQueues.rend(),
                                   [&](const Queue *queue) { return queue->timed == timed; });
    if (idle != idleQueues.rend()) {
      Queue *queue = *idle;
      idleQueues.erase(std::next(idle).base());
      return *queue;
    }
  }
  auto queue = std::make_unique<Queue>(*this, timed);
  const std::scoped_lock lock(queueMutex);
  idleQueues.reserve(queues.size() + 1);
  return *queues.emplace_back(std::move(queue));
}

void Device::releaseQueue(Queue &queue) noexcept {
  queue.abandon();
  const std::scoped_lock lock(queueMutex);
  idleQueues.push_back(&queue);
}

uint64_t Device::heapBytes() const {
  return std::min(heapHeaderBytes + roundUp(options.heapBytes, scratchAlignment), maxHeapBytes);
}

void *Device::heap() {
  const std::scoped_lock lock(serviceMutex);
  if (!heapBlock) {
    Block block = allocateBlock(heapBytes(), MemoryKind::Device,
                                concat("the heap (", settings::heapSize.name, ")"));
    const QueueLease queue(*this);
    queue->fill(block.get(), 0, heapHeaderBytes);
    queue->synchronize();
    heapBlock = std::move(block);
  }
  return heapBlock.get();
}

Clock &Device::clock() {
  const std::scoped_lock lock(serviceMutex);
  if (!runningClock)
    runningClock = std::make_unique<Clock>(
        static_cast<ClockWords *>(allocate(sizeof(ClockWords), MemoryKind::Host, "omp_get_wtime")),
        info.clockMegahertz);
  return *runningClock;
}

} // namespace ompspirv
