#pragma once

#include "host/launch/Parcel.h"
#include "host/mapping/Items.h"

namespace ompspirv {

/// The copies of one construct in one direction. They are planned under the table's lock and
/// started outside it, since a driver may block for as long as a copy takes.
class Transfers {
public:
  enum class Direction : uint8_t { ToDevice, ToHost };

  Transfers(Direction direction, std::pmr::memory_resource *memory)
      : direction(direction), ranges(memory), pieces(memory), memory(memory) {}

  /// Adds the part of the item that lies in its mapping.
  void add(const Item &item);
  /// Merges the ranges and cuts them at attached pointers: the host's are never overwritten, and
  /// the device's always get their device values.
  void plan();
  /// Leaves this object empty. `parcel` is needed only to copy into mappings that lie in one.
  void start(WorkStream &stream, int device, Parcel *parcel = nullptr);

  [[nodiscard]] bool empty() const { return ranges.empty(); }

private:
  struct Range {
    const Mapping *mapping;
    Address begin;
    Address end;
    const char *name;
    size_t piecesEnd = 0;
    bool blockIsBlank = false;
  };

  void cut(const Range &range);
  void copyInHostMemory(WorkStream &stream, std::span<const Piece> block) const;

  Direction direction;
  std::pmr::vector<Range> ranges;
  std::pmr::vector<Piece> pieces;
  std::pmr::memory_resource *memory;
};

} // namespace ompspirv
