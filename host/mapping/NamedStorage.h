#pragma once

#include "host/mapping/Items.h"

#include <optional>

namespace ompspirv {

struct Extent {
  Address begin;
  Address end;

  [[nodiscard]] uint64_t size() const { return end - begin; }
  [[nodiscard]] Extent with(Extent other) const {
    return {std::min(begin, other.begin), std::max(end, other.end)};
  }
};

/// Answers questions about the host storage that one directive's own list items name.
class NamedStorage {
public:
  NamedStorage(std::span<const Item> items, std::span<const PointerOnPath> paths,
               std::pmr::memory_resource *memory);

  [[nodiscard]] bool overlaps(Extent extent) const { return overlap(all, extent); }
  /// Whether the directive copies it back, but not in.
  [[nodiscard]] bool isOutput(Extent extent) const {
    return overlap(outputs, extent) && !overlap(inputs, extent);
  }
  [[nodiscard]] bool attaches(Address cell) const;
  /// The range from the first to the last byte of the list items that have this base address.
  [[nodiscard]] std::optional<Extent> itemsFrom(Address base) const { return hull(byBase, base); }
  /// The same for the pointers that lead to list items.
  [[nodiscard]] std::optional<Extent> pathsFrom(Address base) const { return hull(paths, base); }

private:
  using Extents = std::pmr::vector<Extent>;
  using Hulls = std::pmr::vector<std::pair<Address, Extent>>;

  static bool overlap(const Extents &extents, Extent extent);
  static std::optional<Extent> hull(const Hulls &hulls, Address base);

  Extents all;
  Extents inputs;
  Extents outputs;
  Hulls byBase;
  Hulls paths;
  std::pmr::vector<Address> attachedCells;
};

} // namespace ompspirv
