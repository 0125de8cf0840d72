// The slow path of the checks that -fsanitize=address adds. Only such programs link this file.
#include "omp-spirv/Checks.h"

#include "../Atomic.h"
#include "../Heap.h"
#include "omp-spirv/Messages.h"

using namespace ompspirv;
using namespace ompspirv::checks;

extern "C" {
Table *__omp_spirv_check_table;
}

namespace {

/// The next access must be checked anew.
constexpr uint64_t allowedOnce = 0;

INLINE inline void record(const Fault &fault) {
  Table *table = __omp_spirv_check_table;
  if (table != nullptr && atomic::exchange(&table->hasFault, 1) == 0)
    table->fault = fault;
  // The host has better words, unless there is no table.
  struct Text {
    MessageRecord header{sizeof(Text), MessageKind::Failure};
    char letters[40] = "it went outside one of its arrays";
  };
  auto *buffer = fieldPointer<MessageBuffer>(LaunchField::Messages);
  if (atomic::exchange(&buffer->failed, 1) == 0)
    *reinterpret_cast<Text *>(buffer->failure) = {};
}

/// The last block that starts at or below the address, or else the first. Null if there is none.
INLINE inline Block *findBlock(Table &table, uint64_t address) {
  auto *block = reinterpret_cast<Block *>(&table + 1);
  for (uint32_t count = table.blockCount; count > 1; count -= count / 2)
    block += block[count / 2].outerBegin <= address ? count / 2 : 0;
  return table.blockCount != 0 ? block : nullptr;
}

INLINE inline bool holds(const Block &block, uint64_t address, uint64_t bytes) {
  return block.begin <= address && address < block.end && bytes <= block.end - address;
}

INLINE inline bool isFresh(uint64_t address, uint64_t bytes) {
  for (uint64_t word = address & -sizeof word; word < address + bytes; word += sizeof word)
    if (*reinterpret_cast<const uint64_t *>(word) != freshByte * (UINT64_MAX / 0xff))
      return false;
  return true;
}

INLINE inline void markParts(Marks &marks, uint32_t parts, uint32_t site, Access access) {
  for (; parts != 0; parts &= parts - 1) {
    const uint32_t part = __builtin_ctz(parts);
    if (access == Access::Write) {
      marks.written[part] = 1;
      marks.writeSite = site;
    } else if (marks.written[part] == 0) {
      marks.readFirst[part] = 1;
      marks.readSite = site;
    } else if (access == Access::Read) {
      marks.readsOwnWrites = 1;
    }
  }
}

/// The run of marked parts round the address.
INLINE inline uint64_t rangeAround(const Block &block, uint64_t address, uint32_t marked) {
  constexpr uint64_t farthest = INT32_MAX;
  const uint64_t offset = address - block.begin;
  if (marked == allParts)
    return min(offset, farthest) << 32 | min(block.end - address, farthest);
  const uint32_t gapsBelow = ~marked & ((1U << (offset >> block.partShift)) - 1);
  const uint32_t gapsAbove = ~marked & ~gapsBelow;
  const uint64_t first = gapsBelow != 0 ? 32 - __builtin_clz(gapsBelow) : 0;
  const uint64_t last = gapsAbove != 0 ? __builtin_ctz(gapsAbove) : 32;
  const uint64_t end = min(last << block.partShift, block.end - block.begin);
  return min(offset - (first << block.partShift), farthest) << 32 | min(end - offset, farthest);
}

/// One access may copy a struct of which only some members are set. A loop's range of accesses
/// must be written throughout.
INLINE inline uint64_t touch(const Table &table, const Block &block, uint64_t address,
                             uint64_t bytes, uint32_t site, Access access, bool isOneAccess) {
  if (block.marks == 0)
    return rangeAround(block, address, allParts);
  Marks &marks = reinterpret_cast<Marks *>(
      block.marks)[__omp_spirv_group_number() & (table.marksPerBlock - 1)];
  const uint32_t parts = partsOf(address - block.begin, bytes, block.partShift);
  uint32_t &done = marks.done[static_cast<uint32_t>(access)];
  uint32_t marked = done;
  // A GPU's nearest cache may be out of date.
  if ((marked & parts) != parts)
    marked |= atomic::load(&done);
  if ((marked & parts) != parts) {
    const uint32_t written = marks.done[static_cast<uint32_t>(Access::Write)];
    const uint32_t defined = (block.defined | written | marked) & parts;
    if (access != Access::Write &&
        (isOneAccess ? defined == 0 && isFresh(address, bytes) : defined != parts))
      return refused;
    markParts(marks, parts & ~marked, site, access);
    done = marked |= parts;
  }
  return rangeAround(block, address, marked);
}

INLINE inline uint8_t *shadowOf(const Table &table, uint64_t address) {
  return reinterpret_cast<uint8_t *>(table.heapShadow) +
         (address - field(LaunchField::Heap)) / heapUnit;
}

INLINE inline FaultKind checkInHeap(const Table &table, uint64_t address, uint64_t bytes) {
  if (bytes > field(LaunchField::Heap) + field(LaunchField::HeapBytes) - address)
    return FaultKind::OutsideHeapBlock;
  for (uint64_t unit = address & -heapUnit; unit < address + bytes; unit += heapUnit) {
    const uint8_t shadow = *shadowOf(table, unit);
    if (shadow == heapFreed)
      return FaultKind::FreedHeapBlock;
    if (shadow == heapUnused || (shadow != 0 && unit + shadow < address + bytes))
      return FaultKind::OutsideHeapBlock;
  }
  return FaultKind::None;
}

INLINE inline FaultKind checkElsewhere(const Table &table, const Block *nearest, uint64_t address,
                                       uint64_t bytes) {
  if (address - field(LaunchField::Heap) < field(LaunchField::HeapBytes))
    return checkInHeap(table, address, bytes);
  const bool isInMargin =
      nearest != nullptr && nearest->outerBegin <= address && address < nearest->outerEnd;
  const bool isAllowed = !isInMargin && (__omp_spirv_is_own_memory(address) ||
                                         (table.allowsUnknown != 0 && address >= nullBytes));
  return isAllowed ? FaultKind::None : FaultKind::NoBlock;
}

} // namespace

void heap::noteInUse(void *memory, uint64_t bytes, uint64_t usableBytes) {
  Table *table = __omp_spirv_check_table;
  if (table == nullptr)
    return;
  table->hasMarkedHeap = 1;
  uint8_t *shadow = shadowOf(*table, reinterpret_cast<uint64_t>(memory));
  shadow[-1] = heapUnused;
  for (uint64_t at = 0; at < usableBytes; at += heapUnit)
    *shadow++ = at >= bytes ? heapUnused : min(bytes - at, heapUnit) % heapUnit;
}

void heap::noteFreed(void *memory, uint64_t usableBytes) {
  Table *table = __omp_spirv_check_table;
  if (table == nullptr)
    return;
  table->hasMarkedHeap = 1;
  const auto address = reinterpret_cast<uint64_t>(memory);
  uint8_t *shadow = shadowOf(*table, address) - 1;
  if (!holds(memory) || *shadow == heapFreed) {
    Fault fault{};
    fault.kind = FaultKind::FreedTwice;
    fault.address = address;
    record(fault);
    __omp_spirv_stop();
  }
  for (uint64_t at = 0; at <= usableBytes; at += heapUnit)
    *shadow++ = heapFreed;
}

extern "C" {

[[gnu::noinline]] uint64_t __omp_spirv_check_address(uint64_t address, uint64_t bytes,
                                                     uint32_t site, Access access, uint32_t team,
                                                     uint32_t thread, uint64_t loop, int64_t first,
                                                     int64_t second, int64_t third) {
  Table *table = __omp_spirv_check_table;
  if (table == nullptr || bytes == 0)
    return allowedOnce;
  Block *block = findBlock(*table, address);
  FaultKind kind = FaultKind::Unwritten;
  if (block == nullptr || !holds(*block, address, bytes))
    kind = checkElsewhere(*table, block, address, bytes);
  else if (const uint64_t range = touch(*table, *block, address, bytes, site, access, true);
           range != refused)
    return range;
  if (kind == FaultKind::None)
    return allowedOnce;
  record({kind, access, site, 0, address, bytes, 0, team, thread, loop, {first, second, third}});
  return refused;
}

[[gnu::noinline]] uint64_t __omp_spirv_try_range(uint64_t address, uint64_t bytes, uint32_t site,
                                                 Access access) {
  Table *table = __omp_spirv_check_table;
  Block *block = table != nullptr ? findBlock(*table, address) : nullptr;
  return block != nullptr && holds(*block, address, bytes)
             ? touch(*table, *block, address, bytes, site, access, false)
             : refused;
}

[[gnu::noinline]] void __omp_spirv_report_outside(uint64_t offset, uint64_t bytes, uint32_t site,
                                                  Access access, uint32_t team, uint32_t thread,
                                                  uint64_t loop, int64_t first, int64_t second,
                                                  int64_t third, uint32_t object,
                                                  uint64_t objectBytes) {
  record({FaultKind::OutsideObject,
          access,
          site,
          object,
          offset,
          bytes,
          objectBytes,
          team,
          thread,
          loop,
          {first, second, third}});
}
}
