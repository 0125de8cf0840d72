#include "host/mapping/Items.h"

#include "host/mapping/HostMemory.h"
#include "host/mapping/Notes.h"
#include "host/tracing/Report.h"

#include <algorithm>
#include <utility>

namespace ompspirv {
namespace {

thread_local ItemList *expandedList = nullptr;

uint64_t parentOf(const Item &item) { return (item.type >> maptype::memberOfShift) - 1; }

/// A last record {0, 1, element size} closes the list. Clang passes the number of records as the
/// item's size, unless the innermost length is a variable: then it passes that many elements'
/// bytes.
std::span<const StridedDimension> stridedDimensions(const Item &item) {
  const auto *records = reinterpret_cast<const StridedDimension *>(pointerTo(item.begin));
  for (size_t last = 1;; ++last)
    if (records[last].offset == 0 && records[last].count == 1 &&
        (item.size == last + 1 || item.size == records[last - 1].count * records[last].stride))
      return {records, last + 1};
}

void requireKnown(uint64_t type) {
  if (const uint64_t unknown = type & ~maptype::known)
    throw Error("a list item has the map bits ", hexadecimal(unknown),
                ", which clang 22 never sets; build the program with clang 22");
}

} // namespace

ItemList::ItemList(const MapClauses &clauses, std::pmr::memory_resource *memory) : items(memory) {
  size_t expected = clauses.count;
  for (uint32_t index = 0; index < clauses.count; ++index)
    expected += (clauses.types[index] & (maptype::attach | maptype::pointerAndObject)) != 0 ? 1 : 0;
  items.reserve(expected);
  for (uint32_t index = 0; index < clauses.count; ++index)
    addClause(clauses, index);
}

ItemList *ItemList::beingExpanded() { return expandedList; }

void ItemList::addClause(const MapClauses &clauses, uint32_t index) {
  Item item{.role = Item::Role::Map,
            .clause = index,
            .type = clauses.types[index],
            .base = addressOf(clauses.bases[index]),
            .begin = addressOf(clauses.begins[index]),
            .size = static_cast<uint64_t>(clauses.sizes[index]),
            .name = clauses.names != nullptr ? clauses.names[index] : nullptr};
  if (item.type == Notes::blank)
    return;
  requireKnown(item.type);
  // Only a program that was compiled without the clang plugin has these.
  if (item.has(maptype::strided)) {
    addStrided(clauses, item);
    return;
  }
  if (clauses.sizes[index] < 0 && index + 1 < clauses.count &&
      clauses.types[index + 1] >> maptype::memberOfShift == index + 1)
    item.size = 0;
  else if (clauses.sizes[index] < 0)
    throw Error("the list item ", describeName(item.name, concat("at ", hexadecimal(item.begin))),
                " has a negative length (", clauses.sizes[index], " bytes)");
  widenParent(item, clauseParent);

  const Mapper mapper = clauses.mappers != nullptr ? clauses.mappers[index] : nullptr;
  if (item.has(maptype::memberOf) && item.has(maptype::pointerAndObject) &&
      !item.has(maptype::literal) && clauses.bases[index] == clauses.bases[parentOf(item)]) {
    addReferenceMember(clauses, item, mapper);
    return;
  }
  if (item.has(maptype::isPrivate | maptype::literal | maptype::attach) || item.size == 0 ||
      mapper == nullptr) {
    add(item);
    return;
  }
  addRange(item, mapper);
  // The kernel parameter comes from the item itself, of which the mapper may map only a part.
  if (item.has(maptype::kernelParameter | maptype::returnParameter)) {
    if (item.has(maptype::pointerAndObject))
      item.base = loadPointer(item.base);
    item.role = Item::Role::Lookup;
    item.type &= maptype::kernelParameter | maptype::returnParameter;
    items.push_back(item);
  }
}

// For a member of reference type, clang passes the struct's address where the member's belongs. The
// member is the word of the struct that points closest below the referent, or at it.
void ItemList::addReferenceMember(const MapClauses &clauses, Item item, Mapper mapper) {
  const Address begin = addressOf(clauses.begins[parentOf(item)]);
  const Address end = begin + clauses.sizes[parentOf(item)];
  const Address firstCell = begin + ((item.base - begin) % sizeof(Address));
  Address referent = 0;
  for (Address cell = firstCell; cell + sizeof(Address) <= end; cell += sizeof(Address))
    if (loadPointer(cell) <= item.begin)
      referent = std::max(referent, loadPointer(cell));
  for (Address cell = firstCell; cell + sizeof(Address) <= end; cell += sizeof(Address))
    if (loadPointer(cell) == referent) {
      Item attachment = item;
      attachment.base = cell;
      attachment.type = maptype::attach | maptype::always;
      add(attachment);
    }
  item.base = referent;
  item.type &= ~(maptype::pointerAndObject | maptype::memberOf);
  // Clang copies nothing of a referent that is a pointer.
  if (item.has(maptype::implicit) && !item.has(maptype::to | maptype::from))
    item.type |= maptype::to | maptype::from;
  addRange(item, mapper);
}

void ItemList::addRange(const Item &item, Mapper mapper) {
  if (mapper == nullptr) {
    add(item);
    return;
  }
  expanding = &item;
  expandedList = this;
  mapper(this, pointerTo(item.base), pointerTo(item.begin), static_cast<int64_t>(item.size),
         item.type, item.name);
  expandedList = nullptr;
}

void ItemList::addComponent(Address base, Address begin, uint64_t size, uint64_t type,
                            const char *name) {
  requireKnown(type);
  // OpenMP applies the outer clause's modifiers to the mapper's clauses; clang leaves that undone.
  type |= expanding->type & (maptype::always | maptype::remove | maptype::close | maptype::hold);
  if (begin - expanding->begin < expanding->size)
    type |= expanding->type & maptype::present;
  const Item item{.role = Item::Role::Map,
                  .clause = expanding->clause,
                  .type = type & ~(maptype::kernelParameter | maptype::returnParameter),
                  .base = base,
                  .begin = begin,
                  .size = static_cast<int64_t>(size) < 0 ? 0 : size,
                  .name = name != nullptr ? name : expanding->name};
  widenParent(item, componentParent);
  add(item);
}

// Clang picks the first and last of a struct's members by their numbers, which is wrong for those
// of nested structs and base classes.
void ItemList::widenParent(const Item &member, size_t &parent) {
  if (!member.has(maptype::memberOf)) {
    parent = items.size();
    return;
  }
  if (parent >= items.size() || member.has(maptype::pointerAndObject) || member.size == 0)
    return;
  Item &block = items[parent];
  if (block.role != Item::Role::Map || block.has(maptype::to | maptype::from) ||
      block.base != member.base)
    return;
  if (block.size == 0)
    block.begin = member.begin;
  const Address end = std::max(block.begin + block.size, member.begin + member.size);
  block.begin = std::min(block.begin, member.begin);
  block.size = end - block.begin;
  block.spansMembers = true;
}

void ItemList::addImplied(uint32_t clause, Address base, Address begin, uint64_t size,
                          uint64_t type) {
  add({.role = Item::Role::Map,
       .clause = clause,
       .type = type | maptype::implicit,
       .base = base,
       .begin = begin,
       .size = size,
       .name = nullptr});
}

void ItemList::addImpliedAttachment(uint32_t clause, Address cell, Address within) {
  addImplied(clause, cell, within, 0, maptype::attach);
  items.back().attach = Item::Attach::Implied;
}

void ItemList::addStrided(const MapClauses &clauses, Item item) {
  const std::span<const StridedDimension> records = stridedDimensions(item);
  const uint64_t elementSize = records.back().stride;
  std::span<const StridedDimension> dimensions = records.first(records.size() - 1);

  // An offset counts elements, not steps. Only the innermost dimension's element size is known; an
  // outer one is taken to have no step, since clang does not pass the step apart from the stride.
  Address first = item.base + (dimensions.back().offset * elementSize);
  for (const StridedDimension &outer : dimensions.first(dimensions.size() - 1))
    first += outer.offset * outer.stride;

  // For a member, clang passes the struct's address, and the member's only as its parent's start.
  if (item.has(maptype::memberOf)) {
    for (uint32_t other = 0; other < clauses.count; ++other)
      if (other != item.clause && ((clauses.types[other] ^ item.type) & maptype::memberOf) == 0)
        throw Error("clang does not pass the position of the strided member ",
                    describeName(item.name, "of a struct"),
                    " when the directive names other members too; give it a directive of its own");
    first = addressOf(clauses.begins[parentOf(item)]);
  }

  item.type &= ~maptype::strided;
  item.size = elementSize;
  while (!dimensions.empty() &&
         (dimensions.back().stride == item.size || dimensions.back().count == 1)) {
    item.size *= dimensions.back().count;
    dimensions = dimensions.first(dimensions.size() - 1);
  }
  uint64_t runs = item.size != 0 ? 1 : 0;
  for (const StridedDimension &dimension : dimensions)
    runs *= dimension.count;
  const Mapper mapper = clauses.mappers != nullptr ? clauses.mappers[item.clause] : nullptr;
  for (uint64_t run = 0; run < runs; ++run) {
    item.begin = first;
    uint64_t rest = run;
    for (size_t level = dimensions.size(); level-- > 0; rest /= dimensions[level].count)
      item.begin += rest % dimensions[level].count * dimensions[level].stride;
    addRange(item, mapper);
  }
}

void ItemList::add(Item item) {
  if (item.has(maptype::isPrivate) && !item.has(maptype::literal)) {
    item.role = Item::Role::Private;
  } else if (item.has(maptype::attach | maptype::pointerAndObject)) {
    items.push_back({.role = Item::Role::Lookup,
                     .clause = item.clause,
                     .type = 0,
                     .base = item.base,
                     .begin = item.base,
                     .size = sizeof(Address),
                     .name = item.name});
    item.attach = item.has(maptype::attach) && !item.has(maptype::always)
                      ? Item::Attach::IfEitherIsNew
                      : Item::Attach::Always;
    // For a captured `this`, clang passes the capture's address in place of its value.
    if (item.has(maptype::literal) && item.begin == item.base)
      item.begin = loadPointer(item.base);
    item.base = loadPointer(item.base);
    // LITERAL here marks what a lambda captures by reference, which has map items of its own.
    if (item.has(maptype::attach | maptype::literal)) {
      item.role = Item::Role::Lookup;
      item.size = 0;
    }
  } else if (item.has(maptype::literal)) {
    item.role = Item::Role::Literal;
  } else if (item.type == maptype::returnParameter && item.size == 0) {
    item.role = Item::Role::Lookup;
  }
  items.push_back(item);
}

} // namespace ompspirv
