// The host and the device agree here on how a kernel gets its arguments.
//
// Flang maps an array's descriptor anew for every launch, and the kernel then follows it to the
// data. Here the kernel gets the data's address and the descriptor's other words as arguments, and
// builds a descriptor of its own. That spares each launch a copy, and each access a load.
#include "MapItems.h"

using namespace ompspirv;

namespace {

constexpr unsigned wordBytes = 8;

/// Flang maps what is `firstprivate`, without a name, and then copies it on the device. It would
/// copy an old value if the variable is present there. A `complex(8)` that only an inner construct
/// uses is mapped too.
bool isFirstprivate(const MapItem &item) {
  const ItemName name(item.name);
  if (!item.has(MapFlags::OMP_MAP_IMPLICIT))
    return !name.isKnown() && item.has(MapFlags::OMP_MAP_TO);
  return item.has(MapFlags::OMP_MAP_TO) && !item.has(MapFlags::OMP_MAP_FROM) &&
         item.begin == item.base && isa<ConstantInt>(item.size) &&
         cast<ConstantInt>(item.size)->equalsInt(2 * wordBytes) &&
         !mentions(name.file, "defaultmap");
}

/// Whether this could be a CHARACTER that no clause maps, which flang does not copy back.
bool mayBeUnlistedText(const MapItem &item) {
  if (const StoreInst *copy = item.has(MapFlags::OMP_MAP_LITERAL) ? item.findCopy() : nullptr)
    return copy->getValueOperand()->getType()->isArrayTy() ||
           copy->getValueOperand()->getType()->isIntegerTy(8);
  if (item.has(MapFlags::OMP_MAP_FROM | MapFlags::OMP_MAP_LITERAL))
    return false;
  return item.has(MapFlags::OMP_MAP_IMPLICIT | MapFlags::OMP_MAP_PRIVATE) ||
         !ItemName(item.name).isKnown();
}

/// The device's side of `passArguments`.
class Receiver {
public:
  Receiver(StringRef kernel, SmallVectorImpl<Value *> &inputs, LLVMContext &context)
      : passing(readPassing(kernel)), ownInputs(inputs.size()) {
    passing.resize(ownInputs);
    for (const auto [argument, input] : zip(passing, SmallVector<Value *>(ArrayRef(inputs)))) {
      if (argument.copy.bytes != 0)
        assignedVariables.emplace_back(input, argument.copy);
      for (unsigned word = 0; word < argument.descriptorWords; ++word)
        inputs.push_back(placeholders.emplace_back(new Argument(Type::getInt64Ty(context))).get());
    }
  }

  OpenMPIRBuilder::InsertPointOrErrorTy
  receive(Argument &parameter, Value *input, Value *&variable, InsertPoint locals, InsertPoint code,
          OpenMPIRBuilder::TargetGenArgAccessorsCallbackTy flangs) {
    // The first parameter is for a launch environment.
    const unsigned number = parameter.getArgNo() - 1;
    variable = &parameter;
    if (number >= ownInputs || passing[number].isByAddress)
      return code;
    if (const unsigned words = passing[number].descriptorWords) {
      IRBuilder<> builder(code.getBlock(), code.getPoint());
      Type *word = builder.getInt64Ty();
      variable = createLocal(locals, ArrayType::get(word, 1 + words));
      builder.CreateStore(&parameter, variable);
      for (unsigned index = 1; index <= words; ++index)
        builder.CreateStore(parameter.getParent()->getArg(1 + ownInputs + wordsTaken++),
                            builder.CreateConstInBoundsGEP1_32(word, variable, index));
      if (passing[number].mayBeAbsent)
        variable = nullIfAbsent(builder, variable);
      return builder.saveIP();
    }
    auto after = flangs(parameter, input, variable, locals, code);
    // Flang passes a value as if it were an address. This cast tells the linker that it is none.
    if (after && !isa<LoadInst>(variable) && parameter.getType()->isPointerTy()) {
      auto *store = cast<StoreInst>(parameter.user_back());
      IRBuilder<> builder(store);
      Value *word = builder.CreatePtrToInt(&parameter, builder.getInt64Ty());
      const std::optional<uint64_t> constant = passing[number].constant;
      store->setOperand(0, constant ? builder.getInt64(*constant) : word);
    }
    return after;
  }

private:
  SmallVector<Passing> passing;
  size_t ownInputs;
  unsigned wordsTaken = 0;
  /// Inputs that no code uses, for the sake of their parameters.
  SmallVector<std::unique_ptr<Argument>> placeholders;
};

} // namespace

SmallVector<Passing> ItemList::passArguments(ArrayRef<Value *> variables, Function &fallback,
                                             unsigned line) {
  SmallVector<size_t> parameters;
  for (size_t index = 0; index < items.size(); ++index)
    if (items[index].has(MapFlags::OMP_MAP_TARGET_PARAM))
      parameters.push_back(index);
  const bool isLoop = !items.empty() && isDoConcurrent(ItemName(items.front().name).file, line);
  SmallVector<Passing> passing(parameters.size());
  for (const auto [number, index] : enumerate(parameters)) {
    const size_t position = variables.size() - parameters.size() + number;
    Argument &inRegion = *fallback.getArg(position);
    Passing &way = passing[number];
    if (!hasMembers(index))
      refuseUnsaved(items[index]);
    if (isLoop)
      way.copy = findOwnCopy(items[index], inRegion);
    const bool isAssigned = way.copy.bytes != 0;
    if (isAssigned)
      localiseAssignedVariable(&inRegion, way.copy);
    const bool isUnlisted = items[index].has(MapFlags::OMP_MAP_IMPLICIT);
    if (items[index].has(MapFlags::OMP_MAP_LITERAL)) {
      if (isLoop && !isAssigned)
        way.constant = findConstant(variables[position]);
      readOnlyIfPresent(items[index], variables[position], inRegion, line);
      way.isByAddress = passAddressIfNeeded(items[index], variables[position], isAssigned);
    } else {
      passDescriptor(index, way, isLoop ? nullptr : &inRegion);
      if (isFirstprivate(items[index]) && !hasMembers(index))
        items[index].flags =
            MapFlags::OMP_MAP_TARGET_PARAM | MapFlags::OMP_MAP_TO | MapFlags::OMP_MAP_PRIVATE;
    }
    if (isUnlisted && !isAssigned && isa<ConstantInt>(items[index].size) &&
        items[index].has(MapFlags::OMP_MAP_LITERAL | MapFlags::OMP_MAP_PRIVATE))
      copyOnHost(items[index], inRegion);
    if (way.descriptorWords == 0 && mayBeUnlistedText(items[index]))
      askForReview();
    mapOnlyIfPresent(items[index]);
  }
  return passing;
}

/// Does nothing unless the item is a descriptor with its data. That is five items: the whole, its
/// two parts round the address, the address, and the data. `inRegion` is null for a
/// `do concurrent`, which reads even the descriptor of an array that is absent.
void ItemList::passDescriptor(size_t whole, Passing &way, Argument *inRegion) {
  constexpr size_t members = 4;
  if (std::ranges::count(items, items[whole].origin, &MapItem::memberOf) != members ||
      items[whole + members].memberOf != whole || items[whole + 1].name != items[whole].name)
    return;
  MapItem data = items[whole + members];
  const std::optional<Descriptor> descriptor = Descriptor::of(data);
  if (!descriptor ||
      descriptor->address->stripPointerCasts() != items[whole].base->stripPointerCasts())
    return;
  data.base = builder.CreateLoad(builder.getPtrTy(), descriptor->address);
  data.flags = (data.flags & ~MapFlags::OMP_MAP_PTR_AND_OBJ) | MapFlags::OMP_MAP_TARGET_PARAM;
  data.memberOf.reset();
  items[whole] = data;
  for (size_t member = 1; member <= members; ++member)
    items[whole + member].base = nullptr;

  const unsigned words =
      openMP.M.getDataLayout().getTypeAllocSize(descriptor->type) / wordBytes - 1;
  for (unsigned word = 1; word <= words; ++word) {
    Value *value = builder.CreateLoad(
        builder.getPtrTy(),
        builder.CreateConstInBoundsGEP1_32(builder.getPtrTy(), descriptor->address, word));
    items.push_back({value, value, builder.getInt64(wordBytes),
                     MapFlags::OMP_MAP_TARGET_PARAM | MapFlags::OMP_MAP_LITERAL, data.name});
  }
  way.descriptorWords = words;
  const ItemName name(data.name);
  const bool mayBeOptional =
      !name.isKnown() || optionalNames.contains(name.expression.take_until(
                             [](char letter) { return letter == '(' || letter == '%'; }));
  way.mayBeAbsent = clearIfOptional(*descriptor) && inRegion != nullptr && mayBeOptional;
  if (way.mayBeAbsent) {
    const SmallVector<Use *> uses(make_pointer_range(inRegion->uses()));
    IRBuilder<> start(&*inRegion->getParent()->getEntryBlock().begin());
    Value *address = nullIfAbsent(start, inRegion);
    for (Use *use : uses)
      use->set(address);
  }
}

OpenMPIRBuilder::InsertPointOrErrorTy OpenMPIRBuilder::createTarget(
    const LocationDescription &where, bool isOffloaded, InsertPointTy locals, InsertPointTy code,
    TargetDataInfo &info, TargetRegionEntryInfo &entry, const TargetKernelDefaultAttrs &defaults,
    const TargetKernelRuntimeAttrs &clauses, Value *condition, SmallVectorImpl<Value *> &inputs,
    GenMapInfoCallbackTy listItems, TargetBodyGenCallbackTy writeBody,
    TargetGenArgAccessorsCallbackTy receiveArgument, CustomMapperCallbackTy findMapper,
    const SmallVector<DependData> &dependences, bool isNowait, Value *teamBytes,
    omp::OMPDynGroupprivateFallbackType fallback) {
  SmallString<64> kernel;
  OffloadInfoManager.getTargetRegionEntryFnName(kernel, entry);
  concurrentPlan = findConcurrentPlan(entry.ParentName, entry.Line);
  std::optional<Receiver> receiver;
  if (Config.isTargetDevice())
    receiver.emplace(kernel, inputs, M.getContext());
  std::optional<ItemList> items;
  CommonVariables common;
  // LLVM would not ask for the items, by which the host's version is repaired too.
  if (condition != nullptr && isa<Constant>(condition))
    condition = IRBuilder<>(where.IP.getBlock(), where.IP.getPoint()).CreateFreeze(condition);
  auto after = stock(&OpenMPIRBuilder::createTarget)(
      this, where, isOffloaded, locals, code, info, entry, defaults, clauses, condition, inputs,
      [&](InsertPointTy at) -> MapInfosTy & {
        items.emplace(*this, listItems(at), at, where.DL, Directive::Region);
        writePassing(kernel, items->passArguments(inputs, *M.getFunction(kernel), entry.Line));
        return items->write();
      },
      [&](InsertPointTy bodyLocals, InsertPointTy body) {
        auto end = writeBody(bodyLocals, body);
        common.separate(*body.getBlock()->getParent(), inputs);
        return end;
      },
      [&](Argument &parameter, Value *input, Value *&variable, InsertPointTy kernelLocals,
          InsertPointTy at) {
        auto end = receiver ? receiver->receive(parameter, input, variable, kernelLocals, at,
                                                receiveArgument)
                            : receiveArgument(parameter, input, variable, kernelLocals, at);
        common.resolve(input, variable);
        return end;
      },
      [&](unsigned index) { return items->findMapper(index, findMapper); }, dependences, isNowait,
      teamBytes, fallback);
  assignedVariables.clear();
  concurrentPlan = {};
  if (after && isNowait && !receiver)
    waitIfOnHost(*this, *after, condition);
  return after;
}
