#include "host/mapping/ImpliedItems.h"

#include "host/launch/WorkStream.h"
#include "host/mapping/HostMemory.h"
#include "host/mapping/NamedStorage.h"
#include "omp-spirv/MapNotes.h"

#include <map>

namespace ompspirv {
namespace {

class Walk {
public:
  Walk(OffloadDevice &device, const MapClauses &clauses, ItemList &list)
      : device(device), list(list), layouts(clauses.layouts),
        memory(list.items.get_allocator().resource()),
        named(list.items, clauses.pointersOnPaths, memory), visited(memory), postponed(memory) {}

  void from(const Item &parameter, const Part &part) {
    clause = parameter.clause;
    if (parameter.role == Item::Role::Private && parameter.has(maptype::to)) {
      const Layout &layout = *layoutOf(part);
      attachWithin({parameter.begin, parameter.begin + parameter.size}, layout, 0);
    } else if (parameter.role == Item::Role::Map || parameter.role == Item::Role::Lookup) {
      follow(parameter.base, part, 0);
    }
    while (!postponed.empty()) {
      const Object object = postponed.back();
      postponed.pop_back();
      if (object.lasting != nullptr)
        visitLasting(object);
      else
        visit(object, 0);
    }
  }

private:
  /// Bounds the search through a list or tree that lies in a CPU device's own memory.
  static constexpr unsigned maxUnmappedObjectsInRow = 4;

  static constexpr size_t maxLastingObjects = 8;

  struct Object {
    Address base;
    Extent extent;
    const Part *link;
    Mapping *lasting = nullptr; ///< If a data directive has mapped it.
  };

  [[nodiscard]] const Layout *layoutOf(const Part &part) const {
    return part.layout != 0
               ? reinterpret_cast<const Layout *>(pointerTo(addressOf(layouts) + part.layout))
               : nullptr;
  }

  [[nodiscard]] bool isMapped(Address pointer) const {
    return named.overlaps({pointer, pointer + 1}) || named.itemsFrom(pointer) ||
           device.table.find(pointer, 0) != nullptr;
  }

  /// The whole objects that the directive names by way of `base`, or else the first.
  [[nodiscard]] Extent extentAt(Address base, const Layout &layout) const {
    const std::optional<Extent> items = named.itemsFrom(base);
    const std::optional<Extent> paths = named.pathsFrom(base);
    if (!items && !paths)
      return {base, base + layout.size};
    const Extent hull = items && paths ? items->with(*paths) : items ? *items : *paths;
    if (hull.begin < base)
      return {base, base + layout.size};
    return {hull.begin - ((hull.begin - base) % layout.size),
            hull.end + ((layout.size - ((hull.end - base) % layout.size)) % layout.size)};
  }

  /// Whether what `link` points to will have a copy on the device.
  bool follow(Address base, const Part &link, unsigned unmapped) {
    const Layout *layout = layoutOf(link);
    const bool isReference = link.kind == Part::Kind::Reference;
    if (base == 0 || layout == nullptr || !(isReference || layout->holdsPointers))
      return base != 0 && isMapped(base);
    const Extent extent = isReference ? Extent{base, base + layout->size} : extentAt(base, *layout);
    Mapping *mapping = device.table.find(extent.begin, extent.size());
    if (mapping == nullptr)
      mapping = device.table.find(base, 0);

    const auto [entry, isNew] = visited.try_emplace({base, layout, isReference}, true);
    if (!isNew)
      return entry->second;
    // A mapped list may be too long for recursion.
    const bool isLasting = mapping != nullptr && !mapping->madeByRegion;
    if (isLasting || named.overlaps(extent)) {
      postponed.push_back({base, extent, &link, isLasting ? mapping : nullptr});
      return true;
    }
    entry->second = isReference;
    const bool mayVisit = (isReference || unmapped < maxUnmappedObjectsInRow) && needsCopy(extent);
    return entry->second =
               (mayVisit && visit({base, extent, &link}, unmapped + 1)) || mapping != nullptr;
  }

  /// A pointer into the device's own memory, or into memory that host and device share, needs no
  /// mapping.
  [[nodiscard]] bool needsCopy(Extent extent) const {
    return !device.isSharedBlock(extent.begin, extent.size()) &&
           isHostMemory(extent.begin, extent.size());
  }

  bool visit(Object object, unsigned unmapped) {
    const Layout &layout = *layoutOf(*object.link);
    const bool isReference = object.link->kind == Part::Kind::Reference;
    if (!attachWithin(object.extent, layout, unmapped) && !isReference)
      return false;
    // No directive gives this array's length: it goes on while its elements lead to mapped data.
    if (layout.indexed && !isReference && !named.itemsFrom(object.base))
      for (Extent next{object.extent.end, object.extent.end + layout.size};
           !isMapped(next.begin) && !isMapped(next.end - 1) && needsCopy(next) &&
           attachWithin(next, layout, unmapped);
           next = {next.end, next.end + layout.size})
        object.extent.end = next.end;
    mapWhatIsMissing(object, layout);
    return true;
  }

  /// Arrays are left out, since every region would pay for their length.
  void visitLasting(const Object &object) {
    Mapping &mapping = *object.lasting;
    if (mapping.arriving || mapping.leaving)
      return;
    bool leads = false;
    for (const Part &part : layoutOf(*object.link)->parts()) {
      const Extent cell{object.base + part.offset, object.base + part.offset + part.size};
      if (part.kind == Part::Kind::Plain || part.kind == Part::Kind::Array ||
          !mapping.contains(cell.begin, cell.size()))
        continue;
      if (holdsHostValue(mapping, cell.begin, part, leads))
        leads |= attach(cell, part, 0, leads, true);
      else if (named.attaches(cell.begin) || (isAttached(mapping, cell.begin) && leadsOn(part)))
        follow(loadPointer(cell.begin), part, 0);
    }
  }

  /// Follows a pointer to a single object that has pointers of its own. Lists and trees are not
  /// followed, since every region would pay for their length.
  [[nodiscard]] bool leadsOn(const Part &link) const {
    const Layout *layout = layoutOf(link);
    return layout != nullptr && layout->holdsPointers && !layout->indexed &&
           visited.size() < maxLastingObjects;
  }

  static bool isAttached(const Mapping &mapping, Address cell) {
    return mapping.attached && mapping.attached->contains(cell);
  }

  /// Whether the device's copy of a pointer still holds the host's address, apart from attachments
  /// that this file made. A kernel cannot follow such a pointer, so it may be replaced; one that a
  /// kernel stored must stay. Reads the device's copy only the first time.
  bool holdsHostValue(Mapping &mapping, Address cell, const Part &link, bool mayMarkEnd) {
    if (mapping.heldHostValue && mapping.heldHostValue->contains(cell))
      return mapping.heldHostValue->at(cell);
    if (isAttached(mapping, cell))
      return false;
    const Address pointer = loadPointer(cell);
    const bool mayLead =
        link.kind == Part::Kind::Reference || (link.layout != 0 && layoutOf(link)->holdsPointers);
    if (pointer == 0 || !(mayLead || isMapped(pointer) || (mayMarkEnd && isMapped(pointer - 1))))
      return false;
    Address onDevice = 0;
    WorkStream stream(device);
    stream.read(&onDevice, mapping.translate(cell), sizeof onDevice);
    stream.wait();
    if (!mapping.heldHostValue)
      mapping.heldHostValue = std::make_unique<std::map<Address, bool>>();
    return (*mapping.heldHostValue)[cell] = onDevice == pointer;
  }

  /// Returns whether any pointer in these objects leads to mapped data.
  bool attachWithin(Extent extent, const Layout &layout, unsigned unmapped, bool isArray = false) {
    if (!layout.holdsPointers)
      return false;
    isArray = isArray || extent.size() > layout.size;
    bool leads = false;
    for (Address object = extent.begin; object < extent.end; object += layout.size) {
      bool objectLeads = false;
      for (const Part &part : layout.parts()) {
        const Extent member{object + part.offset, object + part.offset + part.size};
        if (part.kind == Part::Kind::Array)
          objectLeads |= attachWithin(member, *layoutOf(part), unmapped, true);
        // A function that gets an array may well be sorting or copying the host's pointers.
        else if (part.kind != Part::Kind::Plain && (part.kind != Part::Kind::Passed || !isArray))
          objectLeads |= attach(member, part, unmapped, objectLeads);
      }
      leads |= objectLeads;
    }
    return leads;
  }

  bool attach(Extent cell, const Part &link, unsigned unmapped, bool mayMarkEnd,
              bool isLasting = false) {
    if (named.isOutput(cell))
      return false;
    const Address pointer = loadPointer(cell.begin);
    const bool found = follow(pointer, link, unmapped);
    if (named.attaches(cell.begin) && !isLasting)
      return found || (pointer != 0 && isMapped(pointer - 1));
    // As in a vector, whose second pointer is just past the elements.
    const bool marksEnd = !found && mayMarkEnd && pointer != 0 && isMapped(pointer - 1);
    if (found || marksEnd)
      list.addImpliedAttachment(clause, cell.begin, marksEnd ? pointer - 1 : pointer);
    return found || marksEnd;
  }

  void mapWhatIsMissing(const Object &object, const Layout &layout) {
    bool isMissing = !named.overlaps(object.extent);
    // `always`, since a region beside this one may share the copy and be the last to leave it.
    constexpr uint64_t copyBack = maptype::from | maptype::always;
    if (isMissing && object.link->kind == Part::Kind::Reference && object.link->written)
      list.addImplied(clause, object.base, object.extent.begin, object.extent.size(), copyBack);
    for (Address each = object.extent.begin; each < object.extent.end; each += layout.size)
      for (const Part &part : layout.parts()) {
        const Address member = each + part.offset;
        if (named.overlaps({member, member + part.size}))
          continue;
        isMissing = true;
        if (part.written && part.kind != Part::Kind::Reference)
          list.addImplied(clause, object.base, member, part.size, copyBack);
      }
    if (isMissing)
      list.addImplied(clause, object.base, object.extent.begin, object.extent.size(), maptype::to);
  }

  OffloadDevice &device;
  ItemList &list;
  const Layout *layouts;
  std::pmr::memory_resource *memory;
  const NamedStorage named;
  std::pmr::map<std::tuple<Address, const Layout *, bool>, bool> visited;
  std::pmr::vector<Object> postponed;
  uint32_t clause = 0;
};

} // namespace

void addReachedItems(OffloadDevice &device, const MapClauses &clauses, ItemList &list) {
  if (clauses.layouts == nullptr || device.sharesHostMemory)
    return;
  Walk walk(device, clauses, list);
  std::span<const Part> parts = clauses.layouts->parts();
  uint64_t parameter = 0;
  for (size_t index = 0; index < list.items.size() && !parts.empty(); ++index) {
    const Item item = list.items[index]; // A copy, since the list grows.
    if (item.has(maptype::kernelParameter) && parameter++ == parts.front().offset) {
      walk.from(item, parts.front());
      parts = parts.subspan(1);
    }
  }
}

void addPointersBesideMembers(OffloadDevice &device, const MapClauses &clauses, ItemList &list) {
  if (clauses.pointersOnPaths.empty() || device.sharesHostMemory)
    return;
  const NamedStorage named(list.items, clauses.pointersOnPaths,
                           list.items.get_allocator().resource());
  for (const auto &[base, cell] : clauses.pointersOnPaths) {
    const std::optional<Extent> members = named.itemsFrom(base);
    if (!members || named.overlaps({cell, cell + sizeof(Address)}))
      continue;
    const Extent block = members->with(*named.pathsFrom(base));
    if (device.table.find(block.begin, block.size()) != nullptr)
      continue;
    list.addImplied(0, base, block.begin, block.size(), 0);
    list.addImplied(0, base, cell, sizeof(Address), maptype::to);
  }
}

} // namespace ompspirv
