#include "host/mapping/Construct.h"

#include "host/mapping/ImpliedItems.h"
#include "host/sanitizer/Sanitizer.h"
#include "host/tracing/Report.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace ompspirv {
namespace {

bool usesTable(const Item &item) {
  return item.role == Item::Role::Map || item.role == Item::Role::Lookup;
}

std::string describe(const Item &item) { return describeStorage(item.name, item.begin, item.size); }

std::string describe(const Mapping &mapping) {
  return describeStorage(mapping.name, mapping.begin, mapping.size());
}

[[noreturn]] void refuseAbsent(const Item &item) {
  throw Error(describe(item), " has the 'present' modifier but is not mapped");
}

/// Whether an item may be only partly mapped: OpenMP allows that for an implicit item, and for one
/// whose mapper has chosen the parts.
bool fits(const Item &item, const Mapping &mapping) {
  return item.size == 0 || item.has(maptype::implicit) || mapping.contains(item.begin, item.size) ||
         (item.role == Item::Role::Lookup &&
          item.has(maptype::kernelParameter | maptype::returnParameter));
}

/// Under unified shared memory. A member that had its own copy would be lost to a kernel that uses
/// the host's struct.
bool insistsOnCopy(const Item &item) {
  return item.has(maptype::close) &&
         (!item.has(maptype::memberOf) || item.has(maptype::pointerAndObject));
}

void chooseHostMemory(std::span<Item> items, uint64_t hostArguments) {
  // A kernel reaches each element of pinned host memory over the bus. Up to about four such trips
  // are cheaper than copying there and back.
  constexpr uint64_t mostBytes = 16;
  for (Item &item : items)
    if (item.has(maptype::kernelParameter)) {
      item.suitsHostMemory = (hostArguments & 1) != 0 && item.size <= mostBytes;
      hostArguments >>= 1;
    }
}

/// A kernel can reach a mapping that is new only through its arguments and through attached
/// pointers. Returns whether it may write to any in the parcel.
bool markWrittenParcelMappings(std::span<const Item> items, uint64_t readOnlyArguments) {
  bool any = false;
  for (const Item &item : items) {
    bool mayWrite = item.attach != Item::Attach::Never;
    if (item.has(maptype::kernelParameter)) {
      mayWrite |= (readOnlyArguments & 1) == 0;
      readOnlyArguments >>= 1;
    }
    if (mayWrite && item.mapping != nullptr && item.mapping->isInParcel)
      any = item.mapping->mayBeWritten = true;
  }
  return any;
}

/// Whether copying the item back would only give the host what it has.
bool staysAsCopiedIn(const Item &item) {
  return item.has(maptype::to) && item.mapping->isInParcel && !item.mapping->mayBeWritten;
}

/// Whether a pointer that no clause attaches is to be given this device value.
bool lacksImplied(const Mapping &holder, Address cell, Address value) {
  if (holder.madeByRegion)
    return true;
  if (!holder.heldHostValue || !holder.heldHostValue->contains(cell) ||
      !holder.heldHostValue->at(cell))
    return false;
  return !holder.attached || !holder.attached->contains(cell) || holder.attached->at(cell) != value;
}

uint64_t &countFor(const Item &item) {
  return item.has(maptype::hold) ? item.mapping->holdCount : item.mapping->dynamicCount;
}

/// Whether the item names a derived type that has stayed mapped for its components' sake.
bool findsHolder(const Item &item) {
  return item.role == Item::Role::Map && item.mapping != nullptr &&
         item.mapping->holdsDescriptors && item.mapping->holdCount != 0 &&
         item.mapping->kind == Mapping::Kind::Counted && !item.has(maptype::hold);
}

/// The last exit copies it as if it left. One that no entry matches takes a component's place.
void leaveHolder(Item &item) {
  if (item.mapping->dynamicCount == 1)
    item.type |= maptype::always;
  else if (item.mapping->dynamicCount == 0)
    item.type = (item.type & ~maptype::from) | maptype::hold;
  if (item.has(maptype::remove))
    item.mapping->holdCount = 0;
}

void leaveOutUnnamedTargets(std::span<Item> items) {
  for (Item &item : items)
    if (item.has(maptype::unnamedTarget))
      item.role = Item::Role::Lookup;
}

std::string describeClause(const Item &item) {
  if (item.role == Item::Role::Literal || item.role == Item::Role::Private)
    return item.has(maptype::literal | maptype::to) ? "firstprivate" : "private";
  if (item.role == Item::Role::Lookup)
    return item.has(maptype::returnParameter) ? "use_device_address" : "";
  constexpr std::array<const char *, 4> motion{"alloc", "to", "from", "tofrom"};
  return concat(
      item.has(maptype::implicit) ? "implicit " : "", item.has(maptype::always) ? "always " : "",
      item.has(maptype::present) ? "present " : "", item.has(maptype::hold) ? "ompx_hold " : "",
      item.has(maptype::remove) ? "delete" : motion[item.type % motion.size()]);
}

} // namespace

Construct::Construct(OffloadDevice &device, const MapClauses &clauses)
    : device(device), table(device.table), clauses(clauses), stream(device),
      list(clauses, &memory) {
  if (wants(Info::Arguments))
    printItems();
}

void Construct::printItems() const {
  for (const Item &item : list.items)
    if (const std::string clause = describeClause(item); !clause.empty())
      inform(device.number, "  ", clause, ' ',
             item.role == Item::Role::Literal ? describeName(item.name, "scalar") : describe(item));
}

void Construct::enterData() {
  std::unique_lock lock(table.mutex);
  addPointersBesideMembers(device, clauses, list);
  leaveOutUnnamedTargets(list.items);
  awaitSettled(lock);
  enterItems();
  for (const Item &item : list.items)
    if (item.has(maptype::returnParameter)) {
      clauses.bases[item.clause] = pointerTo(item.deviceBase());
      if (item.mapping != nullptr && sanitizer::isActive())
        sanitizer::exposeMapping(device, item.mapping->device);
    }
  if (!inbound.empty()) {
    lock.unlock();
    inbound.start(stream, device.number);
    stream.wait();
    lock.lock();
  }
  settleArrivals();
  finish(lock);
}

void Construct::exitData() {
  std::unique_lock lock(table.mutex);
  leaveOutUnnamedTargets(list.items);
  awaitSettled(lock);
  for (Item &item : list.items)
    if (item.role == Item::Role::Map) {
      findExisting(item);
      if (findsHolder(item))
        leaveHolder(item);
      item.counted = item.mapping != nullptr && countsFirst(item);
    }
  leaveItems();
  finish(lock);
}

void Construct::update() {
  std::unique_lock lock(table.mutex);
  awaitSettled(lock);
  for (Item &item : list.items) {
    if (item.role != Item::Role::Map || !item.has(maptype::to | maptype::from))
      continue;
    findExisting(item);
    if (item.mapping != nullptr)
      (item.has(maptype::to) ? inbound : outbound).add(item);
  }
  inbound.plan();
  outbound.plan();
  finish(lock);
}

void Construct::enterRegion(bool nowait, tgt_rtl_kernel *kernel, Parcel &parcel) {
  if (clauses.layouts == nullptr && std::ranges::none_of(list.items, usesTable))
    return;
  isRegion = true;
  std::unique_lock lock(table.mutex);
  addReachedItems(device, clauses, list);
  awaitSettled(lock);
  const bool keepArrivals = !nowait && !table.contended;
  // Only a mapping that is private to this region may lie in host memory or in the parcel. One that
  // other constructs can use could outlive the region, and serve a kernel that touches it often.
  if (keepArrivals) {
    if (!sanitizer::isActive())
      chooseHostMemory(list.items, device.plugin.get_host_arguments(kernel));
    parcelForArrivals = &parcel;
  }
  enterItems();
  if (!parcel.isEmpty() &&
      markWrittenParcelMappings(list.items, device.plugin.get_read_only_arguments(kernel)))
    parcel.forgetContents();
  const bool shareArrivals = hasArrivals && !keepArrivals;
  // No other construct can take a reference to a mapping that is still being filled, so this region
  // is sure to be its last user.
  for (Item &item : list.items)
    if (item.role == Item::Role::Map && item.mapping != nullptr && item.has(maptype::from) &&
        (item.has(maptype::always) || (item.mapping->arriving && !shareArrivals))) {
      if (!staysAsCopiedIn(item))
        outbound.add(item);
      item.copiedOut = true;
    }
  outbound.plan();
  lock.unlock();

  inbound.start(stream, device.number, &parcel);
  if (shareArrivals) {
    stream.wait();
    lock.lock();
    settleArrivals();
  }
}

void Construct::exitRegion() {
  outbound.start(stream, device.number);
  stream.finish();
  if (id == 0)
    return;
  // Reference counts fall only after the kernel, so that no other thread copies back what it is
  // still writing. For a kernel that stays queued, `finish` sees to that.
  std::unique_lock lock(table.mutex);
  settleArrivals();
  leaveItems();
  finish(lock);
}

void Construct::awaitSettled(std::unique_lock<std::mutex> &lock) {
  const auto isUnsettled = [&](const Item &item) {
    const Mapping *mapping = usesTable(item) ? table.find(item.begin, item.size) : nullptr;
    return mapping != nullptr && (mapping->arriving || mapping->leaving);
  };
  while (table.unsettled != 0 && std::ranges::any_of(list.items, isUnsettled)) {
    table.contended = true;
    table.settled.wait(lock);
  }
  id = ++table.lastConstruct;
}

void Construct::enterItems() {
  findOrCreateMappings();
  // Pointers come last, so that they find what this construct maps, whatever the clauses' order.
  for (Item &item : list.items)
    if (usesTable(item) && item.mapping == nullptr)
      findExisting(item);
  for (Item &item : list.items)
    if (item.has(maptype::holdsDescriptors) && item.mapping != nullptr)
      item.mapping->holdsDescriptors = true;
    else if (findsHolder(item) && item.mapping->dynamicCount == 0)
      item.type |= maptype::always;

  for (size_t index = 0; index < list.items.size(); ++index) {
    Item &item = list.items[index];
    if (item.attach != Item::Attach::Never)
      attach(list.items[index - 1], item);
    if (item.role != Item::Role::Map || item.mapping == nullptr)
      continue;
    item.counted = countsFirst(item);
    if (item.counted) {
      ++countFor(item);
      if (!item.mapping->arriving && wants(Info::Reuse))
        inform(device.number, describe(item), " is already mapped; its count rises to ",
               countFor(item));
    }
    if (item.has(maptype::to) && (item.mapping->arriving || item.has(maptype::always)))
      inbound.add(item);
  }
  inbound.plan();
}

void Construct::findOrCreateMappings() {
  std::pmr::vector<Item *> absent(&memory);
  for (Item &item : list.items) {
    if (item.role != Item::Role::Map || item.size == 0)
      continue;
    if (Mapping *mapping = table.find(item.begin, item.size)) {
      useWhole(item, *mapping);
    } else if (!device.sharesHostMemory || insistsOnCopy(item)) {
      if (item.has(maptype::present))
        refuseAbsent(item);
      absent.push_back(&item);
    }
  }
  // Where pointers alias, one item may lie in another. The outer one is mapped, whichever the
  // directive names first.
  std::ranges::sort(absent, {},
                    [](const Item *item) { return std::tuple(item->begin, ~item->size, item); });
  Mapping *latest = nullptr;
  for (size_t index = 0; index < absent.size(); ++index)
    if (latest != nullptr && absent[index]->begin < latest->end)
      useWhole(*absent[index], *latest);
    else
      latest = &createMapping(*absent[index], blockSize(std::span(absent).subspan(index)));
}

// A kernel gets one pointer for all the sections of an array, so they must share a block.
uint64_t Construct::blockSize(std::span<Item *const> sorted) const {
  const Item &first = *sorted.front();
  Address end = first.begin + first.size;
  for (const Item *next : isRegion ? sorted.subspan(1) : sorted.first(0)) {
    const Address nextEnd = next->begin + next->size;
    if (nextEnd <= end)
      continue;
    if (next->base != first.base || table.find(end, nextEnd - end) != nullptr)
      break;
    end = nextEnd;
  }
  return end - first.begin;
}

void Construct::useWhole(Item &item, Mapping &mapping) {
  // If an earlier construct mapped a part of an implicit item, that part is used as it is.
  if (mapping.arriving ? !mapping.contains(item.begin, item.size) : !fits(item, mapping))
    throw Error(describe(item), " overlaps the mapping of ", describe(mapping),
                " without lying inside it; map the whole of it first");
  use(item, mapping);
}

Mapping &Construct::createMapping(Item &item, uint64_t size) {
  // The base, which may lie before the block, keeps at least its host alignment. Where malloc gave
  // it 16 bytes, it gets the block's 64, which wide loads need.
  const OffloadDevice::Placement placement{
      item.alignment(), item.alignment() > blockAlignment
                            ? 0
                            : (item.base % 16 + (item.begin - item.base)) % blockAlignment};
  const tgt_rtl_memory kind = item.suitsHostMemory ? TGT_RTL_MEMORY_HOST : TGT_RTL_MEMORY_DEVICE;
  OffloadDevice::Storage storage{};
  Address inParcel = 0;
  try {
    if (parcelForArrivals != nullptr && !item.suitsHostMemory)
      inParcel = parcelForArrivals->reserve(size, placement);
    storage = inParcel != 0 ? OffloadDevice::Storage{pointerTo(inParcel), kind}
                            : device.allocate(size, kind, placement, pointerTo(item.begin));
  } catch (const Error &error) {
    throw Error("cannot map ", describe(item), ": ", error.what());
  }
  Mapping &mapping = table.insert(item.base, item.begin, size);
  mapping.device = addressOf(storage.begin);
  mapping.padding = storage.padding;
  mapping.memory = storage.kind;
  mapping.isInParcel = inParcel != 0;
  mapping.name = item.name;
  mapping.madeByRegion = isRegion;
  mapping.arriving = hasArrivals = true;
  ++table.unsettled;
  use(item, mapping);
  if (sanitizer::isActive())
    sanitizer::mapped(device, mapping);
  if (wants(Info::Lifetime))
    inform(device.number, "mapping ", describe(mapping), " to ", hexadecimal(mapping.device));
  return mapping;
}

void Construct::findExisting(Item &item) {
  Mapping *mapping = table.find(item.begin, item.size);
  if (mapping != nullptr && fits(item, *mapping))
    use(item, *mapping);
  else if (item.role == Item::Role::Lookup || device.sharesHostMemory)
    return;
  else if (item.has(maptype::present))
    refuseAbsent(item);
  else if (wants(Info::Unmapped))
    inform(device.number, describe(item), " has no copy on the device");
}

void Construct::use(Item &item, Mapping &mapping) {
  item.mapping = &mapping;
  ++mapping.users;
}

bool Construct::countsFirst(const Item &item) const {
  // Once for each descriptor's pointer, since directives may group the components in any way.
  if (item.has(maptype::holdsDescriptors))
    return item.size == sizeof(Address);
  Mapping &mapping = *item.mapping;
  uint64_t &countedBy = item.has(maptype::hold) ? mapping.holdCountedBy : mapping.dynamicCountedBy;
  return std::exchange(countedBy, id) != id;
}

void Construct::attach(const Item &pointer, const Item &pointee) {
  Mapping *holder = pointer.mapping;
  if (holder == nullptr)
    return;
  if (pointee.attach == Item::Attach::IfEitherIsNew) {
    if (pointee.mapping == nullptr || !(holder->arriving || pointee.mapping->arriving))
      return;
  } else if (pointee.attach == Item::Attach::Implied) {
    if (pointee.mapping == nullptr || !lacksImplied(*holder, pointer.begin, pointee.deviceBase()))
      return;
  } else if (pointee.mapping == nullptr && !device.sharesHostMemory) {
    return;
  }
  if (pointee.attach != Item::Attach::Implied && holder->heldHostValue)
    holder->heldHostValue->erase(pointer.begin);
  if (!holder->attached)
    holder->attached = std::make_unique<std::map<Address, Address>>();
  holder->attached->insert_or_assign(holder->attached->end(), pointer.begin, pointee.deviceBase());
  inbound.add(pointer);
  // From now on, other threads take it that the device has this value.
  stream.mayStayQueued &= holder->arriving;
  if (wants(Info::Lifetime))
    inform(device.number, "attaching the pointer at ", hexadecimal(pointer.begin), " to ",
           describeName(pointee.name, "its pointee"), " at ", hexadecimal(pointee.deviceBase()));
}

void Construct::settleArrivals() {
  if (!std::exchange(hasArrivals, false))
    return;
  for (const Item &item : list.items)
    if (item.mapping != nullptr && std::exchange(item.mapping->arriving, false))
      --table.unsettled;
  table.settled.notify_all();
}

void Construct::leaveItems() {
  for (Item &item : list.items) {
    if (item.role != Item::Role::Map || item.mapping == nullptr)
      continue;
    Mapping &mapping = *item.mapping;
    // Another thread deleted it while the kernel ran.
    if (mapping.leaving) {
      item.copiedOut = true;
      continue;
    }
    uint64_t &count = countFor(item);
    if (item.has(maptype::remove))
      count = 0;
    else if (item.counted && count != 0)
      --count;
  }
  for (const Item &item : list.items) {
    if (item.role != Item::Role::Map || item.mapping == nullptr)
      continue;
    Mapping &mapping = *item.mapping;
    const bool last =
        mapping.kind == Mapping::Kind::Counted && mapping.dynamicCount + mapping.holdCount == 0;
    if (last && !std::exchange(mapping.leaving, true))
      ++table.unsettled;
    if (!last && item.counted && wants(Info::Reuse))
      inform(device.number, describe(item), " stays mapped; its count falls to ", countFor(item));
    if (item.has(maptype::from) && !item.copiedOut && (last || item.has(maptype::always)))
      outbound.add(item);
  }
  outbound.plan();
}

void Construct::finish(std::unique_lock<std::mutex> &lock) {
  if (!inbound.empty() || !outbound.empty()) {
    // Another thread's queued region may have yet to write what this construct is last to use.
    const bool followsBacklog =
        !stream.holdsBacklog() && std::ranges::any_of(list.items, [](const Item &item) {
          return item.mapping != nullptr && item.mapping->leaving && item.mapping->wasQueued;
        });
    lock.unlock();
    if (followsBacklog)
      device.backlog->awaitWork();
    inbound.start(stream, device.number);
    outbound.start(stream, device.number);
    stream.finish();
    lock.lock();
  }
  const bool isQueued = stream.holdsBacklog();
  bool freesQueuedData = false;
  std::pmr::vector<std::pair<OffloadDevice::Storage, uint64_t>> blocks(&memory);
  for (Item &item : list.items) {
    Mapping *mapping = std::exchange(item.mapping, nullptr);
    if (mapping == nullptr)
      continue;
    mapping->wasQueued |= isQueued;
    if (--mapping->users != 0 || !mapping->leaving)
      continue;
    if (wants(Info::Lifetime))
      inform(device.number, "unmapping ", describe(*mapping));
    if (!mapping->isInParcel) {
      freesQueuedData |= mapping->wasQueued;
      blocks.push_back(
          {{pointerTo(mapping->device), mapping->memory, mapping->padding}, mapping->size()});
    }
    --table.unsettled;
    table.erase(*mapping);
  }
  if (wants(Info::Table))
    table.print(device.number);
  lock.unlock();
  table.settled.notify_all();
  if (freesQueuedData && !isQueued)
    device.backlog->awaitWork();
  for (const auto &[storage, size] : blocks)
    stream.release(storage, size);
}

} // namespace ompspirv
