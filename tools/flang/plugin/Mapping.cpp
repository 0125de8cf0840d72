// Repairs the list items of the host's directives and mappers.
#include "MapItems.h"
#include "common/FortranNames.h"
#include "omp-spirv/Flang.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

using namespace ompspirv;

namespace {

constexpr unsigned memberShift = 48;

/// A descriptor's data comes after the pointer to it. Flang leaves it unattached for a `declare
/// target` variable, and asks for no address if one directive has `map` and `use_device_addr`.
void completeData(MapItem &data, const MapItem &pointer, ArrayRef<MapItem> items) {
  if (!pointer.memberOf || pointer.has(MapFlags::OMP_MAP_PTR_AND_OBJ) ||
      data.base != pointer.begin || data.has(MapFlags::OMP_MAP_TARGET_PARAM) ||
      !isa<LoadInst>(getUnderlyingObject(data.begin)) ||
      getUnderlyingObject(data.begin) == getUnderlyingObject(data.base))
    return;
  data.flags |= MapFlags::OMP_MAP_PTR_AND_OBJ;
  data.memberOf = pointer.memberOf;
  const OpenMPIRBuilder::DeviceInfoTy wanted = items[*data.memberOf].deviceInfo;
  if (wanted != OpenMPIRBuilder::DeviceInfoTy::None) {
    data.flags |= MapFlags::OMP_MAP_RETURN_PARAM;
    data.deviceInfo = wanted;
  }
}

/// Flang takes the data of a `declare target` allocatable to be present. If no directive has mapped
/// it, a region would get room without values.
void mapDeclaredData(MapItem &data, ArrayRef<MapItem> items) {
  if (data.has(MapFlags::OMP_MAP_PTR_AND_OBJ) && data.has(MapFlags::OMP_MAP_IMPLICIT) &&
      data.memberOf && !items[*data.memberOf].has(MapFlags::OMP_MAP_TARGET_PARAM))
    data.flags |= MapFlags::OMP_MAP_TO | MapFlags::OMP_MAP_FROM;
}

std::optional<Descriptor> asLocalDescriptor(Value *address) {
  const auto *local = dyn_cast<AllocaInst>(address);
  if (local == nullptr || !Descriptor::isType(local->getAllocatedType()))
    return std::nullopt;
  return Descriptor{address, cast<StructType>(local->getAllocatedType())};
}

void emptyIfNull(IRBuilderBase &builder, MapItem &item, Value *address) {
  item.size = builder.CreateSelect(builder.CreateIsNull(address), builder.getInt64(0), item.size);
}

/// For `has_device_addr`, flang copies the descriptor alone.
void passOnlyIfPresent(IRBuilderBase &builder, MapItem &item) {
  const std::optional<Descriptor> descriptor = asLocalDescriptor(item.base);
  if (!descriptor || !clearIfOptional(*descriptor))
    return;
  item.base = item.begin = nullIfAbsent(builder, item.base);
  emptyIfNull(builder, item, item.base);
}

/// For an array of assumed shape, flang asks for the device's address of the descriptor.
void askForData(IRBuilderBase &builder, MapItem &item) {
  const std::optional<Descriptor> descriptor = asLocalDescriptor(item.base);
  if (!descriptor)
    return;
  clearIfOptional(*descriptor);
  item.begin = builder.CreateLoad(builder.getPtrTy(), item.base);
  item.size = builder.getInt64(0);
  item.flags = MapFlags::OMP_MAP_RETURN_PARAM | MapFlags::OMP_MAP_PTR_AND_OBJ;
}

/// A data directive takes an assumed-shape array's address from a copy of its descriptor. Flang
/// tells LLVM that this load cannot read a descriptor.
void repairLoadedAddress(const MapItem &item) {
  auto *load = dyn_cast<LoadInst>(item.base);
  const std::optional<Descriptor> descriptor =
      load != nullptr ? asLocalDescriptor(load->getPointerOperand()->stripPointerCasts())
                      : std::nullopt;
  if (!descriptor)
    return;
  load->setMetadata(LLVMContext::MD_tbaa, nullptr);
  clearIfOptional(*descriptor);
}

/// A mapper's first item spans the members that it lists. Without the padding after them, it would
/// not hold the whole variable if a later directive names that.
void coverPadding(IRBuilderBase &builder, OpenMPIRBuilder::MapInfosTy &given, Type *type) {
  if (given.Types.size() < 2 || static_cast<uint64_t>(given.Types[1]) >> memberShift != 1)
    return;
  const uint64_t alignment =
      builder.GetInsertBlock()->getDataLayout().getABITypeAlign(type).value();
  Value *end = builder.CreateAdd(builder.CreatePtrToInt(given.Pointers[0], builder.getInt64Ty()),
                                 given.Sizes[0]);
  given.Sizes[0] =
      builder.CreateAdd(given.Sizes[0], builder.CreateAnd(builder.CreateNeg(end), alignment - 1));
}

/// That of `repairMapOperations`.
void readMark(MapItem &item, Directive directive) {
  if (!item.has(MapFlags::OMP_MAP_OMPX_HOLD))
    return;
  if (directive == Directive::Update) {
    item.flags &= ~(MapFlags::OMP_MAP_OMPX_HOLD | MapFlags::OMP_MAP_TO);
  } else if (directive == Directive::Mapper && item.has(MapFlags::OMP_MAP_IMPLICIT)) {
    item.flags &= ~MapFlags::OMP_MAP_OMPX_HOLD;
    if (item.has(MapFlags::OMP_MAP_PTR_AND_OBJ))
      item.flags |= static_cast<MapFlags>(flang::unnamedTarget);
  }
}

} // namespace

ItemList::ItemList(OpenMPIRBuilder &openMP, const OpenMPIRBuilder::MapInfosTy &given,
                   InsertPoint where, const DebugLoc &location, Directive directive)
    : openMP(openMP), builder(where.getBlock(), where.getPoint()) {
  builder.SetCurrentDebugLocation(location);
  for (unsigned index = 0; index < given.Types.size(); ++index) {
    const auto parent = static_cast<uint64_t>(given.Types[index]) >> memberShift;
    items.push_back({given.BasePointers[index], given.Pointers[index], given.Sizes[index],
                     given.Types[index] & ~MapFlags::OMP_MAP_MEMBER_OF, given.Names[index],
                     given.DevicePointers[index],
                     parent != 0 ? std::optional<unsigned>(parent - 1) : std::nullopt, index});
  }
  const size_t count = items.size();
  for (size_t index = 1; index < count; ++index)
    completeData(items[index], items[index - 1], items);
  for (size_t index = 0; index < count; ++index)
    repair(index, directive);
  for (size_t index = 0; index < count; ++index)
    if (const size_t members = std::ranges::count(items, index, &MapItem::memberOf); members != 0)
      if (const std::optional<MapItem> whole = repairComponents(
              builder, MutableArrayRef(items).slice(index, 1 + members), directive))
        items.push_back(*whole);
}

OpenMPIRBuilder::MapInfosTy &ItemList::write() {
  erase_if(items, [](const MapItem &item) { return item.base == nullptr; });
  for (const MapItem &item : items) {
    // The runtime would take a pointee whose pointer starts its struct for a C++ reference.
    const uint64_t parent =
        item.memberOf && !item.has(MapFlags::OMP_MAP_PTR_AND_OBJ)
            ? 1 + std::ranges::find(items, item.memberOf, &MapItem::origin) - items.begin()
            : 0;
    written.BasePointers.push_back(item.base);
    written.Pointers.push_back(item.begin);
    written.Sizes.push_back(item.size);
    written.Types.push_back(item.flags | static_cast<MapFlags>(parent << memberShift));
    written.Names.push_back(nameForRuntime(item));
    written.DevicePointers.push_back(item.deviceInfo);
  }
  return written;
}

Expected<Function *> ItemList::findMapper(unsigned index,
                                          OpenMPIRBuilder::CustomMapperCallbackTy flangs) {
  return items[index].origin ? flangs(*items[index].origin) : nullptr;
}

void ItemList::repair(size_t index, Directive directive) {
  MapItem &item = items[index];
  const bool isRegion = directive == Directive::Region;
  const bool isData = item.has(MapFlags::OMP_MAP_PTR_AND_OBJ);
  readMark(item, directive);
  // The data has no name of its own. Its descriptor comes before it.
  for (size_t earlier = index; isData && earlier-- > 0 && !ItemName(item.name).isKnown();)
    if (earlier == item.memberOf || items[earlier].memberOf == item.memberOf)
      if (ItemName(items[earlier].name).isKnown())
        item.name = items[earlier].name;
  if (isRegion) {
    mapDeclaredData(item, items);
  } else {
    mapOnlyIfPresent(item);
    repairLoadedAddress(item);
    if (const std::optional<Descriptor> descriptor = Descriptor::of(item))
      clearIfOptional(*descriptor);
  }
  if (item.deviceInfo != OpenMPIRBuilder::DeviceInfoTy::None) {
    if (!isRegion && !item.memberOf && !hasMembers(index))
      askForData(builder, item);
    else if (isRegion && !hasMembers(index))
      passOnlyIfPresent(builder, item);
    // A `map` clause may share the item.
    if (isRegion || !item.has(MapFlags::OMP_MAP_TO | MapFlags::OMP_MAP_FROM))
      return;
  }
  const ItemName name(item.name);
  Value *flangsBegin = item.begin;
  // A descriptor has the name of its section too, and no constant shape.
  const bool isFolded = isa<Constant>(item.begin) && !name.arrayType().starts_with("?");
  // So has each pointee on the way to a component.
  const bool isOnTheWay = isData && any_of(drop_begin(items, index + 1), [&](const MapItem &later) {
                            return item.memberOf && later.memberOf == item.memberOf &&
                                   ItemName(later.name).expression == name.expression;
                          });
  if (!isOnTheWay && (isData || isFolded || item.begin->getName().starts_with("array_offset")))
    repairSection(builder, item, name);
  useElementSize(builder, item, flangsBegin);
  // Flang asks whether the section's address is null, which it is only if that starts the array.
  if (Value *array = getUnderlyingObject(item.begin); isa<LoadInst>(array) && array != item.begin)
    emptyIfNull(builder, item, array);
  if (const std::optional<MapItem> gaps = coverGaps(builder, item, name, isRegion))
    items.push_back(*gaps);
}

void ItemList::mapOnlyIfPresent(MapItem &item) {
  if (isa<Argument>(item.base) && !item.has(MapFlags::OMP_MAP_LITERAL))
    emptyIfNull(builder, item, item.base);
}

/// Flang would give the body the host's descriptor, or take the device's data for one.
void ItemList::describeDeviceArrays(IRBuilderBase &start, InsertPoint locals,
                                    OpenMPIRBuilder::TargetDataInfo &info) const {
  for (const MapItem &data : items) {
    const std::optional<Descriptor> descriptor = Descriptor::of(data);
    if (!descriptor || !info.DevicePtrInfoMap.contains(data.base))
      continue;
    Value *copy = createLocal(locals, descriptor->type);
    start.CreateStore(start.CreateLoad(descriptor->type, descriptor->address), copy);
    Value *slot = info.DevicePtrInfoMap[data.base].first;
    // Without a device the runtime leaves it as it is.
    Value *returned = start.CreateLoad(start.getPtrTy(), slot);
    start.CreateStore(start.CreateSelect(start.CreateICmpEQ(returned, data.base),
                                         start.CreateLoad(start.getPtrTy(), copy), returned),
                      copy);
    // The directive's end passes the same list.
    start.CreateStore(data.base, slot);
    Value *address = createLocal(locals, start.getPtrTy());
    start.CreateStore(clearIfOptional(*descriptor) ? nullIfAbsent(start, copy) : copy, address);
    info.DevicePtrInfoMap[(data.memberOf ? items[*data.memberOf] : data).base] = {address, address};
  }
}

Constant *ItemList::nameForRuntime(const MapItem &item) {
  ItemName name(item.name);
  const auto *global = dyn_cast<GlobalVariable>(item.base);
  const std::optional<std::string> declared =
      global != nullptr && !name.isKnown() ? fortranName(global->getName()) : std::nullopt;
  if (declared)
    name.expression = *declared;
  return name.forRuntime(openMP);
}

OpenMPIRBuilder::InsertPointOrErrorTy OpenMPIRBuilder::createTargetData(
    const LocationDescription &where, InsertPointTy locals, InsertPointTy code, Value *device,
    Value *condition, TargetDataInfo &info, GenMapInfoCallbackTy listItems,
    CustomMapperCallbackTy findMapper, omp::RuntimeFunction *standAlone,
    function_ref<InsertPointOrErrorTy(InsertPointTy, BodyGenTy)> writeBody,
    function_ref<void(unsigned, Value *)> noteDeviceAddress, Value *location) {
  const bool isUpdate =
      standAlone != nullptr && is_contained({omp::OMPRTL___tgt_target_data_update_mapper,
                                             omp::OMPRTL___tgt_target_data_update_nowait_mapper},
                                            *standAlone);
  const Directive directive = isUpdate ? Directive::Update : Directive::Data;
  // No item is added or dropped here, so flang's indices hold.
  std::optional<ItemList> items;
  const auto writeWithDescriptors = [&](InsertPointTy at, BodyGenTy kind) {
    Builder.restoreIP(at);
    if (kind == BodyGenTy::Priv)
      items->describeDeviceArrays(Builder, locals, info);
    return writeBody(Builder.saveIP(), kind);
  };
  return stock(&OpenMPIRBuilder::createTargetData)(
      this, where, locals, code, device, condition, info,
      [&](InsertPointTy at) -> MapInfosTy & {
        return items.emplace(*this, listItems(at), at, where.DL, directive).write();
      },
      findMapper, standAlone, writeBody ? decltype(writeBody)(writeWithDescriptors) : nullptr,
      noteDeviceAddress, location);
}

Expected<Function *> OpenMPIRBuilder::emitUserDefinedMapper(
    function_ref<MapInfosOrErrorTy(InsertPointTy, Value *, Value *)> listItems, Type *type,
    StringRef name, CustomMapperCallbackTy findMapper) {
  std::optional<ItemList> items;
  Expected<Function *> mapper = stock(&OpenMPIRBuilder::emitUserDefinedMapper)(
      this,
      [&](InsertPointTy at, Value *object, Value *begin) -> MapInfosOrErrorTy {
        MapInfosOrErrorTy given = listItems(at, object, begin);
        if (!given)
          return given;
        coverPadding(Builder, *given, type);
        return items.emplace(*this, *given, Builder.saveIP(), DebugLoc(), Directive::Mapper)
            .write();
      },
      type, name, findMapper);
  // Flang leaves its locals in the loop over the elements, where they would fill the stack.
  if (mapper)
    for (Instruction &local : make_early_inc_range(instructions(**mapper)))
      if (isa<AllocaInst>(local) && !local.getParent()->isEntryBlock())
        local.moveBefore((*mapper)->getEntryBlock().begin());
  return mapper;
}
