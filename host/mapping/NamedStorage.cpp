#include "host/mapping/NamedStorage.h"

namespace ompspirv {
namespace {

/// Sorts by start, and gives each extent the highest end so far, so that the ends are sorted too.
void prepareSearch(std::span<Extent> extents) {
  std::ranges::sort(extents, {}, &Extent::begin);
  for (size_t index = 1; index < extents.size(); ++index)
    extents[index].end = std::max(extents[index].end, extents[index - 1].end);
}

/// Sorts by base, and makes the first entry of each base span all of that base's.
void prepareSearch(std::span<std::pair<Address, Extent>> hulls) {
  std::ranges::sort(hulls, {}, &std::pair<Address, Extent>::first);
  for (size_t index = hulls.size(); index-- > 1;)
    if (hulls[index - 1].first == hulls[index].first)
      hulls[index - 1].second = hulls[index - 1].second.with(hulls[index].second);
}

} // namespace

NamedStorage::NamedStorage(std::span<const Item> items, std::span<const PointerOnPath> pointers,
                           std::pmr::memory_resource *memory)
    : all(memory), inputs(memory), outputs(memory), byBase(memory), paths(memory),
      attachedCells(memory) {
  for (size_t index = 0; index < items.size(); ++index) {
    const Item &item = items[index];
    if (item.attach != Item::Attach::Never)
      attachedCells.push_back(items[index - 1].begin);
    if (item.role != Item::Role::Map || item.size == 0 || item.spansMembers)
      continue;
    const Extent extent{item.begin, item.begin + item.size};
    all.push_back(extent);
    byBase.emplace_back(item.base, extent);
    if (item.has(maptype::to | maptype::from))
      (item.has(maptype::to) ? inputs : outputs).push_back(extent);
  }
  for (const auto &[base, cell] : pointers)
    paths.emplace_back(base, Extent{cell, cell + sizeof(Address)});
  for (Extents *extents : {&all, &inputs, &outputs})
    prepareSearch(*extents);
  prepareSearch(byBase);
  prepareSearch(paths);
  std::ranges::sort(attachedCells);
}

bool NamedStorage::attaches(Address cell) const {
  return std::ranges::binary_search(attachedCells, cell);
}

bool NamedStorage::overlap(const Extents &extents, Extent extent) {
  const auto first = std::ranges::upper_bound(extents, extent.begin, {}, &Extent::end);
  return first != extents.end() && first->begin < extent.end;
}

std::optional<Extent> NamedStorage::hull(const Hulls &hulls, Address base) {
  const auto first = std::ranges::lower_bound(hulls, base, {}, &Hulls::value_type::first);
  if (first == hulls.end() || first->first != base)
    return std::nullopt;
  return first->second;
}

} // namespace ompspirv
