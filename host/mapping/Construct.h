#pragma once

#include "host/launch/WorkStream.h"
#include "host/mapping/Items.h"
#include "host/mapping/Transfers.h"

namespace ompspirv {

/// OpenMP's mapping rules, applied to the list items of one directive on one device.
///
/// A construct changes a mapping's count once, however many of its items fall in it, and decides
/// for all of them together whether the mapping is new or is being left for the last time. Each
/// step runs whole under the table's lock, after one wait for the mappings that another thread is
/// still filling or emptying. A construct that has changed the table never waits, so none deadlock.
class Construct {
public:
  Construct(OffloadDevice &device, const MapClauses &clauses);

  void enterData();
  void exitData();
  void update();

  /// The two halves of a target region, between which the caller starts the kernel on `stream`.
  /// Where it can, the region keeps its new mappings to itself and waits for the device just once.
  /// The caller sends the parcel.
  void enterRegion(bool nowait, tgt_rtl_kernel *kernel, Parcel &parcel);
  void exitRegion();

  [[nodiscard]] std::span<const Item> items() const { return list.items; }

private:
  void awaitSettled(std::unique_lock<std::mutex> &lock);
  void enterItems();
  void findOrCreateMappings();
  void useWhole(Item &item, Mapping &mapping);
  [[nodiscard]] uint64_t blockSize(std::span<Item *const> sorted) const;
  Mapping &createMapping(Item &item, uint64_t size);
  void findExisting(Item &item);
  void use(Item &item, Mapping &mapping);
  bool countsFirst(const Item &item) const;
  void attach(const Item &pointer, const Item &pointee);
  void settleArrivals();
  void leaveItems();
  void finish(std::unique_lock<std::mutex> &lock);
  void printItems() const;

  OffloadDevice &device;
  MappingTable &table;
  MapClauses clauses;
  uint64_t id = 0;
  Parcel *parcelForArrivals = nullptr;
  bool isRegion = false;
  bool hasArrivals = false;

  std::array<char, 8192> firstMemory;

public:
  /// Lasts as long as the construct. Most constructs never reach the heap.
  std::pmr::monotonic_buffer_resource memory{firstMemory.data(), firstMemory.size()};
  WorkStream stream;

private:
  ItemList list;
  Transfers inbound{Transfers::Direction::ToDevice, &memory};
  Transfers outbound{Transfers::Direction::ToHost, &memory};
};

} // namespace ompspirv
