#include "host/mapping/MappingTable.h"

#include "host/tracing/Report.h"

namespace ompspirv {

Mapping *MappingTable::find(Address begin, uint64_t size) {
  constexpr uint64_t goldenRatio = 0x9e3779b97f4a7c15;
  Mapping *&guess = recent[(begin * goldenRatio) >> (64 - recentBits)];
  if (guess != nullptr && guess->contains(begin, 0))
    return guess;

  const auto next = mappings.upper_bound(begin);
  if (next != mappings.begin() && std::prev(next)->second.contains(begin, 0))
    return guess = &std::prev(next)->second;
  if (next == mappings.end())
    return nullptr;
  Mapping &later = next->second;
  return (size == 0 ? later.base <= begin : later.begin - begin < size) ? &later : nullptr;
}

Mapping &MappingTable::insert(Address base, Address begin, uint64_t size) {
  Mapping *mapping = nullptr;
  if (spareNodes.empty()) {
    mapping = &mappings[begin];
  } else {
    spareNodes.back().key() = begin;
    mapping = &mappings.insert(std::move(spareNodes.back())).position->second;
    spareNodes.pop_back();
  }
  mapping->base = base;
  mapping->begin = begin;
  mapping->end = begin + size;
  return *mapping;
}

void MappingTable::erase(Mapping &mapping) {
  if (spareNodes.size() == maxSpareNodes) {
    recent.fill(nullptr);
    spareNodes.clear();
  }
  spareNodes.push_back(mappings.extract(mapping.begin));
  spareNodes.back().mapped() = {};
}

void MappingTable::forgetNames(Address begin, Address end) {
  for (auto &[key, mapping] : mappings)
    if (begin <= addressOf(mapping.name) && addressOf(mapping.name) < end)
      mapping.name = nullptr;
}

void MappingTable::print(int device) const {
  inform(device, "the table has ", mappings.size(), " mappings");
  for (const auto &[key, mapping] : mappings)
    inform(device, "  ", describeStorage(mapping.name, mapping.begin, mapping.size()), " -> ",
           hexadecimal(mapping.device), ", count ",
           mapping.kind == Mapping::Kind::Counted ? concat(mapping.dynamicCount) : "infinite",
           ", hold count ", mapping.holdCount);
}

} // namespace ompspirv
