// Blocks come in size classes, from a free list or else from the unused end. No thread ever waits
// for another, so that malloc does not make a region resumable.
#include "Heap.h"

#include "Atomic.h"

namespace ompspirv::heap {
namespace {

constexpr uint64_t unit = 16;
constexpr uint32_t classCount = 64;
/// A lane is a set of free lists. Threads use different lanes, so that fewer compete for a list.
constexpr uint32_t laneCount = 7;

struct Header {
  uint64_t usedUnits;
  /// The low half of each is the first free block's offset in units. The high half counts changes,
  /// so that a compare-and-swap fails if the list was changed and changed back.
  uint64_t lists[laneCount][classCount];
};
static_assert(sizeof(Header) <= heapHeaderBytes && maxHeapBytes / unit <= uint64_t{1} << 32);

/// Stored just before each allocation. A free block instead starts with the offset of the next.
struct Tag {
  uint32_t block;
  uint32_t sizeClass;
  uint64_t reserved; ///< Not to be written, since it may be the block's `pins`.
};
static_assert(sizeof(Tag) == unit);

Header &header() { return *fieldPointer<Header>(LaunchField::Heap); }
uint32_t *successor(uint32_t block) { return reinterpret_cast<uint32_t *>(address(block)); }

/// The sizes go 2, 3, 4, 6, 8, 12 and so on.
uint64_t unitsOf(uint32_t sizeClass) { return uint64_t{2 + sizeClass % 2} << sizeClass / 2; }

uint32_t ownLane() {
  const uint32_t thread = inSerialPart() ? 0 : __omp_spirv_thread_number();
  return (__omp_spirv_group_number() + thread) % laneCount;
}

/// Free lists for devices with 64-bit atomics.
struct CountedLists {
  static uint64_t changed(uint64_t list, uint32_t first) {
    return ((list >> 32) + 1) << 32 | first;
  }

  static uint32_t take(uint64_t *list) {
    for (uint64_t seen = atomic::load(list); static_cast<uint32_t>(seen) != 0;) {
      const auto block = static_cast<uint32_t>(seen);
      atomic::fence();
      if (atomic::replace(list, seen, changed(seen, atomic::load(successor(block)))))
        return block;
    }
    return 0;
  }

  static void put(uint64_t *list, uint32_t block) {
    uint64_t seen = atomic::load(list);
    do {
      atomic::store(successor(block), static_cast<uint32_t>(seen));
      atomic::fence();
    } while (!atomic::replace(list, seen, changed(seen, block)));
  }
};

/// Other devices have no room for a count beside the offset. Instead a thread pins the block that
/// it is trying to take, and a pinned block does not go back on a list: the last to unpin it puts
/// it there. So a list that still starts with that block has not lost it in between.
struct PinnedLists {
  /// Added to the number of pins while the block is waiting to go back.
  static constexpr uint32_t isFreed = 1U << 31;

  static uint32_t *pins(uint32_t block) { return successor(block) + 2; }

  static void changePins(uint32_t *list, uint32_t block, uint32_t change) {
    atomic::fence();
    uint32_t now = atomic::add(pins(block), change) + change;
    if (now != isFreed || !atomic::replace(pins(block), now, 0))
      return;
    uint32_t seen = atomic::load(list);
    do {
      atomic::store(successor(block), seen);
      atomic::fence();
    } while (!atomic::replace(list, seen, block));
  }

  static uint32_t take(uint32_t *list) {
    while (const uint32_t block = atomic::load(list)) {
      atomic::add(pins(block), 1);
      atomic::fence();
      uint32_t seen = atomic::load(list);
      atomic::fence();
      const bool isTaken =
          seen == block && atomic::replace(list, seen, atomic::load(successor(block)));
      changePins(list, block, -1U);
      if (isTaken)
        return block;
    }
    return 0;
  }

  static void put(uint32_t *list, uint32_t block) { changePins(list, block, isFreed); }
};

uint32_t takeFree(uint32_t lane, uint32_t sizeClass) {
  uint64_t *list = &header().lists[lane][sizeClass];
  return __omp_spirv_has_wide_atomics() ? CountedLists::take(list)
                                        : PinnedLists::take(atomic::lowHalf(list));
}

uint32_t takeUnused(uint64_t units) {
  const uint64_t reserved = heapHeaderBytes / unit;
  const uint64_t limit = field(LaunchField::HeapBytes) / unit;
  if (!__omp_spirv_has_wide_atomics()) {
    uint32_t start = 0;
    if (!atomic::reserve(atomic::lowHalf(&header().usedUnits), units,
                         min<uint64_t>(limit - reserved, INT32_MAX), start))
      return 0;
    atomic::store(PinnedLists::pins(reserved + start), 0);
    return reserved + start;
  }
  // Looking first keeps one oversized request from using up the rest.
  if (reserved + atomic::load(&header().usedUnits) + units > limit)
    return 0;
  const uint64_t block = reserved + atomic::add(&header().usedUnits, units);
  return block + units <= limit ? static_cast<uint32_t>(block) : 0;
}

/// May raise `sizeClass`, when only a larger block is left.
uint32_t takeBlock(uint32_t &sizeClass) {
  // For a large block, search every lane before taking fresh memory, or the heap would soon be used
  // up.
  const uint32_t lanesFirst = unitsOf(sizeClass) * unit > 4096 ? laneCount : 1;
  for (uint32_t lane = 0; lane < lanesFirst; ++lane)
    if (const uint32_t block = takeFree((ownLane() + lane) % laneCount, sizeClass))
      return block;
  if (const uint32_t block = takeUnused(unitsOf(sizeClass)))
    return block;
  for (; sizeClass < classCount; ++sizeClass)
    for (uint32_t lane = 0; lane < laneCount; ++lane)
      if (const uint32_t block = takeFree(lane, sizeClass))
        return block;
  return 0;
}

const Tag &tagOf(const void *memory) { return static_cast<const Tag *>(memory)[-1]; }

} // namespace

[[gnu::weak]] void noteInUse(void *, uint64_t, uint64_t) {}
[[gnu::weak]] void noteFreed(void *, uint64_t) {}

void *allocate(uint64_t bytes, uint64_t alignment) {
  alignment = max(alignment, unit);
  if (bytes >= maxHeapBytes / 2 || alignment >= maxHeapBytes / 2)
    return nullptr;
  uint32_t sizeClass = 0;
  while (unitsOf(sizeClass) * unit < bytes + alignment)
    ++sizeClass;
  const uint32_t block = takeBlock(sizeClass);
  if (block == 0)
    return nullptr;
  auto *memory = reinterpret_cast<Tag *>(
      roundUp(reinterpret_cast<uint64_t>(address(block)) + sizeof(Tag), alignment));
  memory[-1].block = block;
  memory[-1].sizeClass = sizeClass;
  noteInUse(memory, bytes, usableBytes(memory));
  return memory;
}

void *allocateOrFail(uint64_t bytes, uint64_t alignment) {
  void *memory = allocate(bytes, alignment);
  if (memory == nullptr)
    fail("the device's heap of %lu bytes has no room for %lu more; raise LIBOMPTARGET_HEAP_SIZE",
         field(LaunchField::HeapBytes), bytes);
  return memory;
}

void release(void *memory) {
  if (memory == nullptr)
    return;
  noteFreed(memory, usableBytes(memory));
  const Tag &tag = tagOf(memory);
  uint64_t *list = &header().lists[ownLane()][tag.sizeClass];
  if (__omp_spirv_has_wide_atomics())
    CountedLists::put(list, tag.block);
  else
    PinnedLists::put(atomic::lowHalf(list), tag.block);
}

bool holds(const void *memory) {
  return reinterpret_cast<uint64_t>(memory) - field(LaunchField::Heap) <
         field(LaunchField::HeapBytes);
}

char *address(uint32_t number) { return fieldPointer<char>(LaunchField::Heap) + number * unit; }

uint32_t numberOf(const void *memory) {
  return (static_cast<const char *>(memory) - address(0)) / unit;
}

uint64_t usableBytes(const void *memory) {
  const Tag &tag = tagOf(memory);
  return address(tag.block) + unitsOf(tag.sizeClass) * unit - static_cast<const char *>(memory);
}

} // namespace ompspirv::heap
