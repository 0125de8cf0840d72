// Turns clang's arrays into the one flat list that the mapping rules work on.
#pragma once

#include "host/mapping/MappingTable.h"

#include <algorithm>
#include <memory_resource>
#include <vector>

namespace ompspirv {

struct Item {
  enum class Role : uint8_t {
    Map,     ///< Takes part in counting and copying.
    Lookup,  ///< Only wants to know its device address.
    Literal, ///< A value, in `base`.
    Private,
  };

  Role role;
  /// The item before this one is a pointer, which is to point at this one on the device.
  enum class Attach : uint8_t { Never, IfEitherIsNew, Implied, Always } attach = Attach::Never;
  bool spansMembers = false;    ///< It only gives the members that follow it one block.
  bool counted = false;         ///< It raised its mapping's count, or is to lower it.
  bool copiedOut = false;       ///< Its copy to the host is already planned.
  bool suitsHostMemory = false; ///< A mapping that it creates is to lie there.
  uint32_t clause;              ///< Its index in `MapClauses`.
  uint64_t type;
  Address base;
  Address begin;
  uint64_t size;
  const char *name;
  Mapping *mapping = nullptr;

  [[nodiscard]] bool has(uint64_t bits) const { return (type & bits) != 0; }
  /// What its device copy must be aligned to. Clang does not pass its type's alignment, but that
  /// divides both its address and its size.
  [[nodiscard]] uint64_t alignment() const {
    const uint64_t bits = begin | size;
    return std::clamp(bits & -bits, blockAlignment, maxAlignment);
  }
  /// Its base as a kernel sees it. Unmapped data keeps its host address.
  [[nodiscard]] Address deviceBase() const {
    return mapping != nullptr ? mapping->translate(base) : base;
  }
};

/// Expands mappers and strides, and splits each attachment into a pointer and a pointee.
class ItemList {
public:
  ItemList(const MapClauses &clauses, std::pmr::memory_resource *memory);

  /// The list that a mapper on this thread is adding to, if any.
  static ItemList *beingExpanded();
  void addComponent(Address base, Address begin, uint64_t size, uint64_t type, const char *name);
  /// What mappers add to the MEMBER_OF field. No rule here depends on that field's value, and a
  /// count above 0 would overflow it on large arrays.
  static constexpr int64_t componentCount = 0;

  void addImplied(uint32_t clause, Address base, Address begin, uint64_t size, uint64_t type);
  /// `within` is an address in the pointee's mapping.
  void addImpliedAttachment(uint32_t clause, Address cell, Address within);

  std::pmr::vector<Item> items;

private:
  void addClause(const MapClauses &clauses, uint32_t index);
  void addStrided(const MapClauses &clauses, Item item);
  void addReferenceMember(const MapClauses &clauses, Item item, Mapper mapper);
  void addRange(const Item &item, Mapper mapper);
  void add(Item item);
  void widenParent(const Item &member, size_t &parent);

  const Item *expanding = nullptr;
  /// The last item that is no member, among the directive's own and among a mapper's.
  size_t clauseParent = 0;
  size_t componentParent = 0;
};

} // namespace ompspirv
