// For a list item such as `blocks(k)%u`, flang lists the variable, then each descriptor and pointee
// on the way, all as members of the first. That is sound only while they lie in one piece of
// memory. It also moves the pointees on the way as if the clause had named them.
#include "MapItems.h"
#include "omp-spirv/Flang.h"

#include <llvm/Analysis/ValueTracking.h>

namespace ompspirv {
namespace {

constexpr MapFlags motion =
    MapFlags::OMP_MAP_TO | MapFlags::OMP_MAP_FROM | MapFlags::OMP_MAP_ALWAYS;

bool isData(const MapItem &item) { return item.has(MapFlags::OMP_MAP_PTR_AND_OBJ); }

/// The size of a variable of derived type, if it is known and copying it costs little; or 0.
uint64_t findSmallSize(const MapItem &parent, const DataLayout &layout) {
  constexpr uint64_t mostBytes = 64 * 1024;
  Type *type = nullptr;
  if (const auto *global = dyn_cast<GlobalVariable>(parent.base))
    type = global->getValueType();
  else if (const auto *local = dyn_cast<AllocaInst>(parent.base); local && local->isStaticAlloca())
    type = local->getAllocatedType();
  else if (const auto *member = dyn_cast<GEPOperator>(parent.begin);
           member != nullptr && !ItemName(parent.name).expression.contains('('))
    for (; member != nullptr; member = dyn_cast<GEPOperator>(member->getPointerOperand()))
      type = member->getPointerOperand() == parent.base ? member->getSourceElementType() : type;
  const uint64_t bytes = type != nullptr ? layout.getTypeAllocSize(type) : 0;
  return bytes <= mostBytes ? bytes : 0;
}

/// One variable's items.
class Group {
public:
  Group(IRBuilderBase &builder, MutableArrayRef<MapItem> items, Directive directive)
      : builder(builder), parent(items.front()), members(items.drop_front()), directive(directive),
        isNamed(!ItemName(parent.name).expression.ends_with(componentsSuffix)) {
    // The variable's own bytes come first, cut round the members.
    const auto isPiece = [&](const MapItem &item) {
      return item.name == parent.name && item.flags == members.front().flags &&
             (&item == &members.back() || !isData((&item)[1]));
    };
    // No name tells a mapper's items apart. Its variable is cut only if it is listed itself.
    if (members.front().begin == parent.begin &&
        (directive != Directive::Mapper || parent.begin == parent.base))
      pieces = members.take_while(isPiece);
    members = members.drop_front(pieces.size());
  }

  std::optional<MapItem> repair() {
    keepHostDescriptors();
    const bool isPartial = pieces.empty();
    const bool isNested = any_of(members, [&](const MapItem &item) { return isInPointee(item); });
    if (isPartial ? isNamed : !isNested && isDescriptor())
      return std::nullopt;
    const bool holdsDescriptors = !isNamed && hasOnlyDescriptors();
    // Flang may cut them in the wrong order, and gives each the whole variable's mapper.
    for (MapItem &piece : pieces) {
      piece.begin = parent.begin;
      piece.size = &piece == &pieces.front() ? parent.size : builder.getInt64(0);
    }
    const uint64_t smallSize = findSmallSize(parent, builder.GetInsertBlock()->getDataLayout());
    if (isPartial)
      spanOwnMembers();
    if (isNested)
      separatePointees(holdsDescriptors);
    if (isPartial)
      return smallSize != 0 ? repairPartial(smallSize, holdsDescriptors) : std::nullopt;
    if (!isNamed)
      repairVariableOnTheWay(holdsDescriptors);
    return std::nullopt;
  }

private:
  [[nodiscard]] bool isInPointee(const MapItem &item) const {
    const Value *object = getUnderlyingObject(isData(item) ? item.base : item.begin, 0);
    return isa<LoadInst>(object) && object != getUnderlyingObject(parent.base, 0);
  }

  /// The host may have allocated the array or moved the pointer since the device got its copy.
  void keepHostDescriptors() {
    for (size_t data = 1; data < members.size(); ++data) {
      if (!isData(members[data]))
        continue;
      const MutableArrayRef<MapItem> descriptor = data == 1 ? pieces : members.slice(data - 2, 1);
      for (MapItem &item : concat<MapItem>(descriptor, members.slice(data - 1, 1)))
        item.flags &= ~MapFlags::OMP_MAP_FROM;
    }
  }

  /// Flang's span goes from the first component to the last, whichever elements of an array hold
  /// them, and takes a section for a whole array.
  void spanOwnMembers() {
    Value *first = builder.getInt64(0);
    Value *end = first;
    for (const MapItem &item : members)
      if (!isData(item) && !isInPointee(item)) {
        Value *offset = builder.CreatePtrDiff(builder.getInt8Ty(), item.begin, parent.begin);
        first = builder.CreateBinaryIntrinsic(Intrinsic::smin, first, offset);
        end = builder.CreateBinaryIntrinsic(Intrinsic::smax, end,
                                            builder.CreateAdd(offset, item.size));
      }
    parent.begin = builder.CreatePtrAdd(parent.begin, first);
    parent.size = builder.CreateSub(end, first);
  }

  void separatePointees(bool holdsDescriptors) {
    for (MapItem &item : members) {
      if (isData(item) && leadsToMembers(item))
        repairPointeeOnTheWay(item, holdsDescriptors);
      else if (holdsDescriptors && !isData(item))
        hold(item);
      if (!isInPointee(item))
        continue;
      item.memberOf.reset();
      item.base = isData(item) ? item.base : item.begin;
    }
  }

  /// An array's descriptor is listed, then its address, then its data. A scalar's has a rank of 0.
  [[nodiscard]] bool hasOnlyDescriptors() const {
    return all_of(members, [&](const MapItem &item) {
      return isData(item) || any_of(members, [&](const MapItem &data) {
               return isData(data) &&
                      data.base->stripPointerCasts() == item.begin->stripPointerCasts();
             });
    });
  }

  /// Whether it is listed only because a later member lies in it. Flang gives such a pointee no
  /// motion, unless it is the variable's own, and the name of that member.
  [[nodiscard]] bool leadsToMembers(const MapItem &data) const {
    if (data.base->stripPointerCasts() == parent.base->stripPointerCasts() && isDescriptor())
      return !isNamed;
    return !data.has(motion) &&
           any_of(members.drop_front(&data + 1 - members.begin()), [&](const MapItem &later) {
             return isInPointee(later) &&
                    ItemName(later.name).expression == ItemName(data.name).expression;
           });
  }

  /// Its members then start with its address and its data.
  [[nodiscard]] bool isDescriptor() const {
    return !pieces.empty() && members.size() > 1 && isData(members[1]);
  }

  /// All of an array is mapped, since a kernel reaches its elements from one address.
  void repairPointeeOnTheWay(MapItem &data, bool holdsDescriptors) {
    if (const std::optional<Descriptor> descriptor = Descriptor::of(data);
        descriptor && descriptor->rank() != 0) {
      data.begin = builder.CreateLoad(builder.getPtrTy(), descriptor->address);
      data.size = descriptor->loadElementBytes(builder);
      for (unsigned each = 0; each < descriptor->rank(); ++each)
        data.size =
            builder.CreateMul(data.size, descriptor->load(builder, each, Descriptor::Extent));
    }
    fillIfAbsent(data);
    if (holdsDescriptors)
      hold(data);
  }

  void repairVariableOnTheWay(bool holdsDescriptors) {
    for (MapItem &item : concat<MapItem>(MutableArrayRef(parent), pieces,
                                         members.take_front(isDescriptor() ? 1 : 0))) {
      if (!isDescriptor() && &item != &parent)
        fillIfAbsent(item);
      item.flags &= ~(MapFlags::OMP_MAP_FROM | MapFlags::OMP_MAP_DELETE);
      if (holdsDescriptors)
        hold(item);
      // A local descriptor must not stay mapped when its procedure has returned. Each region maps
      // it.
      if (isDescriptor() && directive != Directive::Region && isa<AllocaInst>(parent.base))
        item.size = builder.getInt64(0);
    }
  }

  /// Flang maps just the span of the members, so that a region reads garbage from the others.
  std::optional<MapItem> repairPartial(uint64_t bytes, bool holdsDescriptors) {
    MapItem whole{parent.base, parent.base, builder.getInt64(bytes), {}, parent.name};
    fillIfAbsent(whole);
    if (directive == Directive::Region)
      return whole;
    if (directive == Directive::Update || !holdsDescriptors)
      return std::nullopt;
    std::tie(parent.begin, parent.size) = std::pair(whole.begin, whole.size);
    parent.flags |= whole.flags;
    hold(parent);
    for (MapItem &item : members)
      if (!isData(item))
        hold(item);
    return std::nullopt;
  }

  void fillIfAbsent(MapItem &item) const {
    item.flags &= ~(motion | MapFlags::OMP_MAP_DELETE);
    item.flags |= MapFlags::OMP_MAP_IMPLICIT;
    if (directive != Directive::Update)
      item.flags |= MapFlags::OMP_MAP_TO;
  }

  void hold(MapItem &item) const {
    if (directive == Directive::Region || directive == Directive::Update)
      return;
    item.flags &= ~(MapFlags::OMP_MAP_FROM | MapFlags::OMP_MAP_DELETE);
    item.flags |= MapFlags::OMP_MAP_OMPX_HOLD | static_cast<MapFlags>(flang::holdsDescriptors);
  }

  IRBuilderBase &builder;
  MapItem &parent;
  MutableArrayRef<MapItem> pieces;
  MutableArrayRef<MapItem> members;
  Directive directive;
  /// Otherwise the directive names only components.
  bool isNamed;
};

} // namespace

std::optional<MapItem> repairComponents(IRBuilderBase &builder, MutableArrayRef<MapItem> items,
                                        Directive directive) {
  return Group(builder, items, directive).repair();
}

} // namespace ompspirv
