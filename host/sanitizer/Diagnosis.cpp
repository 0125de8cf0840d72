// A kernel only knows that an address is in no block. This finds what the program meant by it.
#include "host/mapping/HostMemory.h"
#include "host/sanitizer/Reports.h"
#include "host/tracing/Report.h"

#include <ranges>

namespace ompspirv::sanitizer {
namespace {

using checks::FaultKind;

/// Where an access lies, for an offset that is not all inside. The object's words follow.
std::string position(int64_t offset, uint64_t bytes, uint64_t size) {
  const bool isBefore = offset < 0;
  if (!isBefore && static_cast<uint64_t>(offset) < size)
    return concat("it starts at byte ", offset, " and runs past the end of ");
  const uint64_t distance = isBefore ? -static_cast<uint64_t>(offset) : offset - size;
  const bool isElement = bytes > 1 && distance % bytes == 0 && size % bytes == 0;
  return concat(isElement ? concat("element ", offset / static_cast<int64_t>(bytes), " of ",
                                   size / bytes, ", ")
                          : "",
                distance == 0 ? "just" : concat(distance, distance == 1 ? " byte" : " bytes"),
                isBefore ? " before the start of " : " past the end of ");
}

uint64_t distance(Address address, Address begin, Address end) {
  return address < begin ? begin - address : address >= end ? address - end : 0;
}

/// `'a[0:n]'` is a name for `a`.
bool isNamed(std::string_view quoted, const Site &site) {
  return !site.variable.empty() && quoted.starts_with(concat('\'', site.variable)) &&
         std::string_view("'[(").find(quoted[site.variable.size() + 1]) != std::string_view::npos;
}

/// What the faulty address may have been computed from.
class Origins {
public:
  Origins(const FailedLaunch &launch, const Site &site)
      : launch(launch), site(site), address(launch.fault.address) {
    if (launch.directive != nullptr) {
      for (const Item &item : launch.directive->items)
        addItem(item);
    } else {
      for (const uint64_t word : std::span(launch.request.arguments, launch.request.argument_count))
        if (const RecordPointer record = ledger.find(launch.device, word))
          addBlock(record);
        else
          addHostPointer(word, "an argument is the host address ", false);
    }
    // Beyond this, a block that the kernel was not given is most likely just a neighbour.
    constexpr uint64_t near = 1 << 20;
    for (const auto &[key, record] : ledger.live)
      if (record->isInReachOf(launch.device) && record->kind <= Record::Kind::Mapping &&
          !isHostMemory(address) && distance(address, record->begin, record->end) < near)
        addBlock(record);
  }

  RecordPointer block;
  std::string hostPointer; ///< Only one of the two is set.

private:
  bool isBetter(bool hasName, uint64_t gap) {
    constexpr uint64_t farthest = uint64_t{1} << 40;
    const std::pair rank(!hasName, gap);
    if (gap > farthest || rank >= best)
      return false;
    best = rank;
    block = nullptr;
    hostPointer.clear();
    return true;
  }

  void addBlock(const RecordPointer &record) {
    if (isBetter(isNamed(record->name, site), distance(address, record->begin, record->end)))
      block = record;
  }

  void addHostPointer(Address value, const std::string &words, bool hasName) {
    if (isHostMemory(value) && ledger.find(launch.device, value) == nullptr &&
        isBetter(hasName, distance(address, value, value)))
      hostPointer = words + hexadecimal(value);
  }

  void addItem(const Item &item) {
    const std::string name = describeName(item.name, concat("list item ", item.clause + 1));
    const RecordPointer record =
        ledger.find(launch.device, item.mapping != nullptr ? item.mapping->device : item.base);
    if (record != nullptr)
      addBlock(record);
    if (item.mapping == nullptr && item.role != Item::Role::Private)
      return addHostPointer(item.base, name + " is the host address ", isNamed(name, site));
    constexpr uint64_t mostBytesSearched = 4096;
    const Address end =
        item.begin + std::min(std::max<uint64_t>(item.size, 256), mostBytesSearched);
    for (Address cell = item.begin + -item.begin % sizeof(Address);
         cell + sizeof(Address) <=
         std::min(end, item.mapping != nullptr ? item.mapping->end : item.begin + item.size);
         cell += sizeof(Address))
      if (Address value = 0; !isAttached(item, cell) && readHost(cell, &value, sizeof value))
        addHostPointer(value,
                       concat("byte ", cell - item.begin, " of ", name, " holds the host address "),
                       false);
  }

  static bool isAttached(const Item &item, Address cell) {
    return item.mapping != nullptr && item.mapping->attached &&
           item.mapping->attached->contains(cell);
  }

  const Ledger &ledger = Ledger::get();
  const FailedLaunch &launch;
  const Site &site;
  const Address address;
  std::pair<bool, uint64_t> best{true, UINT64_MAX};
};

std::string sectionOf(const Site &site) {
  return concat(site.variable.empty() ? "p" : site.variable, "[0:n]");
}

bool holdsOnHost(const RecordPointer &record, Address address) {
  return record->host != 0 && address - record->host < record->size();
}

Diagnosis diagnoseHostPointer(const FailedLaunch &launch, const Site &site, std::string origin) {
  const Address address = launch.fault.address;
  if (origin.empty())
    origin = hexadecimal(address) + " is in no mapping or allocation";
  if (launch.directive == nullptr)
    return {"the host's memory", origin,
            "allocate it with hipMalloc and copy to it, or use hipMallocManaged"};
  for (const auto &[key, record] : Ledger::get().live)
    if (holdsOnHost(record, address) && record->device == &launch.device)
      return {"through a pointer to the host's copy of a mapping",
              concat(origin, "; the address is in the host's copy of ", describe(*record)),
              concat("name the pointer in a clause, as in map(", sectionOf(site),
                     "), so that the device's copy of it leads to the device's data")};
  for (const RecordPointer &record : Ledger::get().freed | std::views::reverse)
    if (holdsOnHost(record, address))
      return {"through a host pointer whose mapping has ended",
              concat(origin, "; the address was in ", describe(*record)),
              concat("keep it mapped until this region has run, or add map(", sectionOf(site),
                     ") to the region")};
  return {"through a host pointer that is not mapped", origin,
          concat("map what it points to, as in map(", sectionOf(site),
                 "); mapping a struct does not map what its members point to")};
}

Diagnosis diagnoseAddress(const FailedLaunch &launch, const Site &site) {
  const Ledger &ledger = Ledger::get();
  const auto [address, bytes] = std::pair(launch.fault.address, launch.fault.bytes);
  if (address < checks::nullBytes)
    return {"through a null pointer", hexadecimal(address),
            "set the pointer; one in a mapping must be copied to the device too"};
  for (const RecordPointer &record :
       {ledger.find(launch.device, address), ledger.findFreed(launch.device, address)})
    if (record != nullptr)
      return diagnoseAt(*record, address, bytes);
  for (const auto &[key, record] : ledger.live)
    if (record->begin <= address && address < record->end)
      return {"another device's memory",
              concat(describe(*record), ", on device ", record->device->number),
              "run the kernel on that device, or copy the data to this one"};

  const Origins origins(launch, site);
  const bool isInHostCopy =
      std::ranges::any_of(ledger.live | std::views::values, [&](const RecordPointer &record) {
        return holdsOnHost(record, address);
      });
  if (!origins.hostPointer.empty() || isInHostCopy)
    return diagnoseHostPointer(launch, site, origins.hostPointer);
  for (const RecordPointer &record : ledger.freed | std::views::reverse)
    if (record->begin <= address && address < record->end)
      return diagnoseAt(*record, address, bytes);
  if (origins.block != nullptr)
    return diagnoseAt(*origins.block, address, bytes);
  if (isHostMemory(address))
    return diagnoseHostPointer(launch, site, "");
  return {"through a wild pointer", hexadecimal(address) + " is near no mapping or allocation",
          "check the index, and that the pointer has been set"};
}

Diagnosis diagnoseObject(const FailedLaunch &launch, const Site &site) {
  using checks::ObjectKind;
  const checks::Fault &fault = launch.fault;
  const auto kind = static_cast<ObjectKind>(fault.object % (1 << checks::objectKindBits));
  const std::string noun = kind == ObjectKind::Local     ? "a local variable"
                           : kind != ObjectKind::Team    ? "a global variable"
                           : launch.directive != nullptr ? "a team's variable"
                                                         : "a __shared__ variable";
  std::string name(launch.image.text(fault.object >> checks::objectKindBits));
  if (name.empty() && kind == ObjectKind::Team)
    name = site.variable;
  return {"outside " + noun,
          concat(position(static_cast<int64_t>(fault.address), fault.bytes, fault.objectBytes),
                 name.empty() ? noun : concat('\'', name, '\''), " (", fault.objectBytes,
                 " bytes)"),
          "check the index, or make the array larger"};
}

Diagnosis diagnoseUnwritten(const FailedLaunch &launch) {
  const RecordPointer record = Ledger::get().find(launch.device, launch.fault.address);
  if (record == nullptr)
    return {"memory that nothing has written"};
  const bool isMapping = record->kind == Record::Kind::Mapping;
  return {
      isMapping ? "a mapping that nothing has written" : "an allocation that nothing has written",
      concat("byte ", launch.fault.address - record->begin, " of ", describe(*record)),
      record->definedParts != 0 ? "only a part of it has been written; check the size of the "
                                  "copy or the loop that did so"
      : isMapping ? "map it `to` or `tofrom` where it is first mapped, or add `target update to`"
                  : "copy to it, or fill it, before the kernel"};
}

} // namespace

Diagnosis diagnoseAt(const Record &record, Address address, uint64_t bytes) {
  const bool isMapping = record.kind == Record::Kind::Mapping;
  if (record.isFreed)
    return {isMapping ? "memory that has been unmapped" : "memory that has been freed",
            describe(record),
            isMapping ? "keep it mapped for as long as its device address is used"
                      : "free it only after its last use"};
  return {isMapping                                 ? "outside a mapping"
          : record.kind == Record::Kind::Allocation ? "outside an allocation"
                                                    : "outside a variable",
          position(static_cast<int64_t>(address - record.begin), bytes, record.size()) +
              describe(record),
          isMapping ? "check the index, or map a section that holds this element"
                    : "check the index, or allocate more"};
}

Diagnosis diagnose(const FailedLaunch &launch, const Site &site) {
  const std::string inHeap = hexadecimal(launch.fault.address) + ", in the device's heap";
  switch (launch.fault.kind) {
  case FaultKind::Unwritten:
    return diagnoseUnwritten(launch);
  case FaultKind::OutsideObject:
    return diagnoseObject(launch, site);
  case FaultKind::OutsideHeapBlock:
    return {"outside memory that a kernel allocated", inHeap, "check the index, or allocate more"};
  case FaultKind::FreedHeapBlock:
    return {"memory that a kernel has freed", inHeap, "free it only after its last use"};
  default:
    return diagnoseAddress(launch, site);
  }
}

} // namespace ompspirv::sanitizer
