#include "host/sanitizer/DeviceTable.h"

#include "omp-spirv/Launch.h"

#include <bit>

namespace ompspirv::sanitizer {
namespace {

checks::Block makeBlock(Address outerBegin, Address outerEnd, Address begin, Address end) {
  return {.outerBegin = outerBegin,
          .outerEnd = outerEnd,
          .begin = begin,
          .end = end,
          .partShift = Record{.begin = begin, .end = end}.partShift()};
}

/// Those that overlap or touch become one.
std::vector<std::pair<Address, Address>> joinedHostRanges(const Ledger &ledger) {
  std::vector<std::pair<Address, Address>> ranges;
  for (const auto &[begin, end] : ledger.hostRanges)
    if (!ranges.empty() && begin <= ranges.back().second)
      ranges.back().second = std::max(ranges.back().second, end);
    else
      ranges.emplace_back(begin, end);
  return ranges;
}

} // namespace

DeviceTable &DeviceTable::of(OffloadDevice &device) {
  static auto *const tables = new std::map<const OffloadDevice *, DeviceTable *>;
  const std::scoped_lock lock(Ledger::get().mutex);
  DeviceTable *&table = (*tables)[&device];
  if (table == nullptr)
    table = new DeviceTable(device);
  return *table;
}

Address DeviceTable::allocate(uint64_t size) {
  void *block = nullptr;
  device.plugin.check(device.plugin.data_alloc(device.index, size, TGT_RTL_MEMORY_DEVICE, &block));
  return addressOf(block);
}

/// A block's `marks` is left as its record's place in `records`, counted from 1.
void DeviceTable::gather(bool allowsUnknown) {
  Ledger &ledger = Ledger::get();
  const std::scoped_lock lock(ledger.mutex);
  std::vector<checks::Block> all;
  records.clear();
  for (const auto &[key, record] : ledger.live) {
    if (!record->isInReachOf(device))
      continue;
    checks::Block &block = all.emplace_back(
        makeBlock(record->outerBegin, record->outerEnd, record->begin, record->end));
    const bool isWritten =
        (record->partsOf(record->begin, record->size()) & ~record->definedParts) == 0;
    if (ledger.checksValues && (record->host != 0 || !isWritten)) {
      records.push_back(record);
      block.marks = records.size();
      block.defined = record->definedParts;
    }
  }
  for (const auto &[begin, end] : joinedHostRanges(ledger))
    if (begin < end && ledger.find(device, begin) == nullptr)
      all.push_back(makeBlock(begin, end, begin, end));
  if (allowsUnknown)
    for (const RecordPointer &record : ledger.freed)
      if (record->holdsMemory && record->isInReachOf(device))
        all.push_back(makeBlock(record->outerBegin, record->outerEnd, 0, 0));
  std::ranges::sort(all, {}, &checks::Block::outerBegin);

  words.assign((sizeof(checks::Table) + std::span(all).size_bytes()) / sizeof(uint64_t), 0);
  header().blockCount = all.size();
  header().allowsUnknown = allowsUnknown ? 1 : 0;
  std::ranges::copy(all, blocks().begin());
}

Address DeviceTable::makeRoom() {
  const uint64_t tableBytes = std::span(words).size_bytes() + alignof(checks::Marks);
  if (const uint64_t bytes = tableBytes + std::span(marks).size_bytes(); bytes > storageBytes) {
    const Address old = std::exchange(storage, allocate(2 * bytes));
    storageBytes = 2 * bytes;
    if (old != 0)
      device.plugin.check(
          device.plugin.data_delete(device.index, pointerTo(old), TGT_RTL_MEMORY_DEVICE));
  }
  return (storage + tableBytes) & -alignof(checks::Marks);
}

void DeviceTable::prepareHeap(const SideQueue &queue) {
  const uint64_t bytes =
      (heapHeaderBytes + device.info.heap_bytes + scratchAlignment) / checks::heapUnit;
  const bool isNew = heapShadow == 0;
  if (isNew)
    heapShadow = allocate(bytes);
  if (isHeapDistrusted.exchange(false) && (isNew || isHeapMarked)) {
    queue.fill(heapShadow, 0, bytes);
    isHeapMarked = false;
  } else if (isNew) {
    queue.fill(heapShadow, checks::heapUnused, bytes);
    isHeapMarked = true;
  }
}

void DeviceTable::send(const SideQueue &queue, const CheckedImage &image, bool allowsUnknown) {
  prepareHeap(queue);
  gather(allowsUnknown);
  header().heapShadow = heapShadow;
  constexpr size_t enoughMarks = 4096;
  const size_t copies = std::clamp<size_t>(std::bit_floor(enoughMarks / (records.size() + 1)), 1,
                                           device.info.is_gpu != 0 ? 32 : 2);
  header().marksPerBlock = copies;
  marks.resize(records.size() * copies);
  marksAddress = makeRoom();
  for (checks::Block &block : blocks())
    if (block.marks != 0)
      block.marks = marksAddress + (block.marks - 1) * copies * sizeof(checks::Marks);
  queue.write(storage, words.data(), std::span(words).size_bytes());
  queue.fill(marksAddress, 0, std::span(marks).size_bytes());
  if (std::exchange(image.tableAddress, storage) != storage)
    queue.write(image.tableCell, &storage, sizeof storage);
  queue.wait();
}

void DeviceTable::fetch(const SideQueue &queue) {
  queue.read(&header(), storage, sizeof(checks::Table));
  queue.read(marks.data(), marksAddress, std::span(marks).size_bytes());
  queue.wait();
  isHeapMarked |= header().hasMarkedHeap != 0;
}

} // namespace ompspirv::sanitizer
