// Keeps the ledger up with the program's allocations, mappings and copies.
#include "host/sanitizer/HostCopies.h"
#include "host/sanitizer/Reports.h"
#include "host/sanitizer/SideQueue.h"
#include "host/tracing/Report.h"

namespace ompspirv::sanitizer {
namespace {

/// A stale pointer is found for as long as no new block takes the place of the one that it led to.
constexpr uint64_t mostBytesHeld = uint64_t{256} << 20;
constexpr size_t mostFreedRecords = 2048;

struct Copy {
  RecordPointer record;
  uint32_t parts;
};
/// Those of mappings whose host copies are to be hashed once they have arrived. A thread may copy
/// after its own objects have been destroyed.
thread_local std::vector<Copy> *copiesInFlight = nullptr;

/// Gives the records whose memory the caller must free.
std::vector<RecordPointer> trimFreed(Ledger &ledger, const OffloadDevice &device) {
  const uint64_t limit = std::min(mostBytesHeld, device.info.memory_bytes / 16);
  std::vector<RecordPointer> due;
  uint64_t held = 0;
  for (size_t age = 0; age < ledger.freed.size(); ++age) {
    const RecordPointer &record = ledger.freed.rbegin()[age];
    const uint64_t bytes = record->outerEnd - record->outerBegin;
    if (record->holdsMemory && (held + bytes > limit || age >= mostFreedRecords)) {
      record->holdsMemory = false;
      due.push_back(record);
    }
    held += record->holdsMemory ? bytes : 0;
  }
  if (ledger.freed.size() > mostFreedRecords)
    ledger.freed.pop_front();
  return due;
}

/// Null for memory that has no record.
RecordPointer beginCopy(OffloadDevice &device, Address begin, uint64_t size,
                        checks::Access access) {
  const Ledger &ledger = Ledger::get();
  RecordPointer record = size != 0 ? ledger.find(device, begin) : nullptr;
  if (record == nullptr && size != 0)
    record = ledger.findFreed(device, begin);
  if (record == nullptr)
    return nullptr;
  if (record->isFreed || begin < record->begin || begin >= record->end ||
      size > record->end - begin)
    stopForCopy(*record, begin, size, access);
  if (!record->hostHashes.empty()) {
    forgetHashes(*record, record->partsOf(begin, size));
    if (copiesInFlight == nullptr)
      copiesInFlight = new std::vector<Copy>;
    if (copiesInFlight->empty() || copiesInFlight->back().record != record)
      copiesInFlight->push_back({record, 0});
    copiesInFlight->back().parts |= record->partsOf(begin, size);
  }
  return record;
}

} // namespace

uint64_t marginFor(uint64_t size) {
  constexpr size_t manyBlocks = 4096;
  if (size > INT64_MAX)
    return 0;
  const std::scoped_lock lock(Ledger::get().mutex);
  const uint64_t least = Ledger::get().live.size() < manyBlocks ? 4096 : 2 * blockAlignment;
  return std::clamp<uint64_t>(size / 4 & -blockAlignment, least, 1 << 20);
}

void allocated(OffloadDevice &device, OffloadDevice::Storage storage, uint64_t size,
               std::span<char> withMargins) {
  const auto record = std::make_shared<Record>(
      Record{.kind = InDirective::current != nullptr ? Record::Kind::Firstprivate
                                                     : Record::Kind::Allocation,
             .device = &device,
             .memory = storage.kind,
             .outerBegin = addressOf(withMargins.data()),
             .outerEnd = addressOf(withMargins.data()) + withMargins.size(),
             .begin = addressOf(storage.begin),
             .end = addressOf(storage.begin) + size,
             .made = Event::here()});
  // The host writes the other kinds without a word.
  if (storage.kind == TGT_RTL_MEMORY_DEVICE && Ledger::get().checksValues) {
    record->definedParts = 0;
    SideQueue::fillNow(device, (record->begin - sizeof(uint64_t)) & -blockAlignment,
                       checks::freshByte, size + 2 * blockAlignment);
  }
  const std::scoped_lock lock(Ledger::get().mutex);
  Ledger::get().add(record);
}

void mapped(OffloadDevice &device, const Mapping &mapping) {
  const std::scoped_lock lock(Ledger::get().mutex);
  const RecordPointer record = Ledger::get().find(device, mapping.device);
  if (record == nullptr)
    return;
  record->kind = Record::Kind::Mapping;
  record->name = describeName(mapping.name, "");
  record->host = mapping.begin;
  if (!mapping.madeByRegion)
    watchHostCopy(*record);
}

bool release(OffloadDevice &device, OffloadDevice::Storage storage) {
  Ledger &ledger = Ledger::get();
  const Address begin = addressOf(storage.begin);
  const Event event = Event::here();
  std::unique_lock lock(ledger.mutex);
  const RecordPointer record = ledger.find(device, begin);
  if (record == nullptr)
    if (const RecordPointer earlier = ledger.findFreed(device, begin))
      throw Error("it frees ", describe(*earlier), " again");
  if (record == nullptr || record->begin != begin || record->memory != storage.kind)
    return false;
  warnIfDropped(*record, "unmapped" + event.directive);
  record->ended = event;
  record->isFreed = true;
  ledger.live.erase({record->outerEnd, record->device});
  ledger.freed.push_back(record);
  const std::vector<RecordPointer> due = trimFreed(ledger, device);
  lock.unlock();
  for (const RecordPointer &old : due)
    device.plugin.check(
        device.plugin.data_delete(old->device->index, pointerTo(old->outerBegin), old->memory));
  return true;
}

void copyingTo(OffloadDevice &device, Address begin, uint64_t size) {
  const std::scoped_lock lock(Ledger::get().mutex);
  const RecordPointer record = beginCopy(device, begin, size, checks::Access::Write);
  if (record == nullptr)
    return;
  record->definedParts |= record->partsOf(begin, size);
  if (size == record->size())
    warnIfDropped(*record, "overwritten by a copy" + Event::here().directive);
}

void copyingFrom(OffloadDevice &device, Address begin, uint64_t size) {
  const std::scoped_lock lock(Ledger::get().mutex);
  if (const RecordPointer record = beginCopy(device, begin, size, checks::Access::Read))
    record->unreadWrite.reset();
}

void copiesDone() {
  const std::unique_ptr<std::vector<Copy>> copies(std::exchange(copiesInFlight, nullptr));
  if (!copies)
    return;
  const std::scoped_lock lock(Ledger::get().mutex);
  for (const auto &[record, parts] : *copies)
    updateHashes(*record, parts);
}

void allowHostRange(const void *begin, uint64_t size) {
  const std::scoped_lock lock(Ledger::get().mutex);
  Address &end = Ledger::get().hostRanges[addressOf(begin)];
  end = std::max(end, addressOf(begin) + size);
}

void forgetHostRange(const void *begin) {
  const std::scoped_lock lock(Ledger::get().mutex);
  Ledger::get().hostRanges.erase(addressOf(begin));
}

void exposeMapping(OffloadDevice &device, Address within) {
  const std::scoped_lock lock(Ledger::get().mutex);
  if (const RecordPointer record = Ledger::get().find(device, within))
    record->isExposed = true;
}

void exposeDriver() {
  const std::scoped_lock lock(Ledger::get().mutex);
  Ledger::get().isDriverExposed = true;
}

} // namespace ompspirv::sanitizer
