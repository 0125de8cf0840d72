#include "host/launch/FaultNote.h"

#include "host/mapping/HostMemory.h"
#include "host/tracing/Report.h"

#include <algorithm>
#include <set>

namespace ompspirv {
namespace {

/// Enough for a struct, or the first elements of an array of them.
constexpr uint64_t maxSearchedBytes = 512;
constexpr size_t maxSuspects = 8;

class Suspects {
public:
  Suspects(OffloadDevice &device, std::span<const Item> items, bool trustsHostMemory,
           bool namesNull)
      : device(device), trustsHostMemory(trustsHostMemory), namesNull(namesNull) {
    // The pointer of an attachment comes just before its pointee.
    for (size_t index = 1; index < items.size(); ++index)
      if (items[index].attach != Item::Attach::Never && items[index].mapping != nullptr)
        redirectedCells.insert(items[index - 1].begin);

    const std::scoped_lock lock(device.table.mutex);
    for (const Item &item : items)
      if (item.size == 0 && item.role != Item::Role::Literal && item.mapping == nullptr)
        addPointer(item);
    for (const Item &item : items)
      if (item.mapping != nullptr || item.role == Item::Role::Private)
        addPointersWithin(item);
  }

  [[nodiscard]] std::string note() const {
    if (text.empty())
      return {};
    return concat("\nomp-spirv: note: the kernel got pointers to memory that is not mapped: ", text,
                  "; if it uses one, add a clause such as map(p[0:n])");
  }

private:
  [[nodiscard]] bool isMeantForDevice(Address address) const {
    if (trustsHostMemory)
      return device.canReach(address, 1);
    return device.isSharedBlock(address, 1) ||
           device.plugin.is_device_memory(device.index, pointerTo(address)) != 0;
  }

  static std::string nameOf(const Item &item) {
    return describeName(item.name, concat("list item ", item.clause + 1, " (-g gives its name)"));
  }

  void add(const std::string &name, Address value) {
    if (values.size() < maxSuspects && values.insert(value).second)
      text += concat(text.empty() ? "" : ", ", name, " = ", hexadecimal(value));
  }

  void addPointer(const Item &item) {
    if (item.begin == 0 ? namesNull : !(isMeantForDevice(item.begin) && isHostMemory(item.begin)))
      add(nameOf(item), item.begin);
  }

  /// Clang tells us nothing of types, so any word that holds a host address counts as a pointer.
  void addPointersWithin(const Item &item) {
    const Mapping *mapping = item.mapping;
    const Address begin = mapping != nullptr ? std::max(item.begin, mapping->begin) : item.begin;
    const Address end = std::min(mapping != nullptr ? mapping->end : item.begin + item.size,
                                 begin + maxSearchedBytes);
    for (Address cell = begin + (-begin % sizeof(Address));
         cell + sizeof(Address) <= end && values.size() < maxSuspects; cell += sizeof(Address)) {
      const bool hasDeviceValue = mapping != nullptr
                                      ? mapping->attached && mapping->attached->contains(cell)
                                      : redirectedCells.contains(cell);
      Address value = 0;
      if (!hasDeviceValue && readHost(cell, &value, sizeof value) && isHostMemory(value) &&
          !isMeantForDevice(value))
        add(concat("byte ", cell - item.begin, " of ", nameOf(item)), value);
    }
  }

  OffloadDevice &device;
  bool trustsHostMemory;
  bool namesNull;
  std::string text;
  std::set<Address> redirectedCells;
  std::set<Address> values;
};

} // namespace

std::string describeUnmappedPointers(OffloadDevice &device, std::span<const Item> items) {
  return Suspects(device, items, /*trustsHostMemory=*/true, /*namesNull=*/false).note();
}

std::string describePointersOfCrash(OffloadDevice &device, std::span<const Item> items,
                                    bool namesNull) {
  return Suspects(device, items, device.sharesHostMemory, namesNull).note();
}

} // namespace ompspirv
