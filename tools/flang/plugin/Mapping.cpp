// Repairs what the host maps, and agrees with the device on how a kernel gets its arguments.
//
// Flang maps an array's descriptor anew for every launch, and the kernel then follows it to the
// data. Here the kernel gets the data's address and the descriptor's other words as arguments, and
// builds a descriptor of its own. That spares each launch a copy, and each access a load.
#include "MapItems.h"
#include "common/FortranNames.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/LineIterator.h>

using namespace ompspirv;

ItemName::ItemName(const Constant *name) {
  StringRef text;
  getConstantStringInfo(name, text);
  text.consume_front(";");
  for (StringRef *field : {&file, &expression, &line, &column})
    std::tie(*field, text) = text.split(';');
}

unsigned ItemName::findDirective() const {
  unsigned declaration = 0;
  line.getAsInteger(10, declaration);
  const auto source = MemoryBuffer::getFile(file);
  if (!source)
    return declaration;
  for (line_iterator text(**source); !text.is_at_eof(); ++text) {
    std::string letters = text->lower();
    std::erase(letters, ' ');
    if (text.line_number() > declaration && StringRef(letters).contains("$omp") &&
        StringRef(letters).contains(expression))
      return text.line_number();
  }
  return declaration;
}

namespace {

constexpr unsigned memberShift = 48;
constexpr unsigned wordBytes = 8;

/// Nothing else tells a loop that flang offloaded by itself from a directive.
bool isDoConcurrent(StringRef path, unsigned line) {
  const auto file = MemoryBuffer::getFile(path);
  if (!file)
    return false;
  for (line_iterator text(**file, /*SkipBlanks=*/false); !text.is_at_eof(); ++text)
    if (text.line_number() == line)
      return text->contains_insensitive("concurrent") && !text->contains_insensitive("$omp");
  return false;
}

bool mentions(StringRef path, StringRef word) {
  const auto file = MemoryBuffer::getFile(path);
  return file && (*file)->getBuffer().contains_insensitive(word);
}

/// Flang keeps a main program's small variables on its stack, even if they are `declare target`. A
/// region then gets room for one, and no value. Only `defaultmap` asks for that on purpose.
void refuseUnsaved(const MapItem &item) {
  const auto *local = dyn_cast<AllocaInst>(item.base);
  if (local == nullptr || local->getFunction()->getName() != "_QQmain" ||
      item.flags != (MapFlags::OMP_MAP_TARGET_PARAM | MapFlags::OMP_MAP_IMPLICIT))
    return;
  const StringRef path = ItemName(item.name).file;
  if (!mentions(path, "defaultmap"))
    refuse(path, "flang gives the device no copy of a main program's `declare target` variable, "
                 "unless it has the SAVE attribute");
}

/// In a `do concurrent` all procedures are pure, so only a subroutine can change its argument.
bool mayBeWritten(const Value *address) {
  return any_of(address->users(), [](const User *user) {
    if (isa<GetElementPtrInst>(user))
      return mayBeWritten(user);
    return !isa<LoadInst>(user) && (!isa<CallInst>(user) || user->getType()->isVoidTy());
  });
}

/// The value of a local of 64 bits, if nothing but one store of a constant can write it.
std::optional<uint64_t> findConstant(const Value *variable) {
  const ConstantInt *value = nullptr;
  for (const User *user : variable->users()) {
    if (isa<LoadInst>(user))
      continue;
    if (value != nullptr || !isa<StoreInst>(user))
      return std::nullopt;
    value = dyn_cast<ConstantInt>(user->getOperand(0));
    if (value == nullptr || value->getBitWidth() != 64)
      return std::nullopt;
  }
  return isa<AllocaInst>(variable) && value != nullptr ? std::optional(value->getZExtValue())
                                                       : std::nullopt;
}

/// The size of a scalar that the loop assigns as a whole; or 0.
unsigned findAssignedBytes(const MapItem &item, const Argument &address) {
  const auto *size = dyn_cast<ConstantInt>(item.size);
  constexpr uint64_t mostBytes = 16;
  if (size == nullptr || size->getZExtValue() > mostBytes || !mayBeWritten(&address))
    return 0;
  const auto isWhole = [&](const User *user) {
    return isa<LoadInst>(user) ||
           (isa<StoreInst>(user) && address.getParent()->getDataLayout().getTypeStoreSize(
                                        user->getOperand(0)->getType()) == size->getZExtValue());
  };
  return item.has(MapFlags::OMP_MAP_LITERAL) || all_of(address.users(), isWhole)
             ? size->getZExtValue()
             : 0;
}

unsigned countWrites(const Value *address) {
  unsigned writes = 0;
  for (const User *user : address->users())
    if (isa<GetElementPtrInst>(user))
      writes += countWrites(user);
    else if (isa<StoreInst, MemIntrinsic>(user))
      writes += user->getOperand(isa<StoreInst>(user) ? 1 : 0) == address ? 1 : 0;
  return writes;
}

/// A CHARACTER without a clause should be mapped both ways, but flang gives the region a private
/// copy. That copy's first write is from the host's variable.
void refuseAssignedText(const MapItem &item, const Argument &inRegion, unsigned line) {
  for (const User *user : inRegion.users()) {
    if (isa<LoadInst>(user) && user->hasOneUse())
      user = user->user_back();
    const auto *copy = isa<StoreInst, MemTransferInst>(user)
                           ? dyn_cast<AllocaInst>(user->getOperand(isa<StoreInst>(user) ? 1 : 0))
                           : nullptr;
    const StringRef path = ItemName(item.name).file;
    if (copy != nullptr && copy->getAllocatedType()->isArrayTy() && countWrites(copy) > 1 &&
        copy->getName().starts_with("omp.private") && !mentions(path, "firstprivate"))
      refuse(path + ":" + Twine(line), "flang would lose what the region assigns to a CHARACTER "
                                       "variable. Name it in a `map` or `firstprivate` clause");
  }
}

/// For an item that flang passes by value. Of a CHARACTER, it would pass only the first letter.
bool passAddressIfNeeded(MapItem &item, Value *variable, bool isAssigned) {
  const StoreInst *copy = item.findCopy();
  if (copy == nullptr)
    return false;
  const auto *size = dyn_cast<ConstantInt>(item.size);
  const bool isText =
      copy->getValueOperand()->getType()->isIntegerTy(8) && (size == nullptr || !size->isOne());
  if (!isAssigned && !isText)
    return false;
  item.base = item.begin = variable;
  item.flags =
      MapFlags::OMP_MAP_TARGET_PARAM | MapFlags::OMP_MAP_TO |
      (isAssigned ? MapFlags::OMP_MAP_ALWAYS | MapFlags::OMP_MAP_FROM : MapFlags::OMP_MAP_PRIVATE);
  return true;
}

/// The store that fills a private copy of a scalar, if that is the variable's only
/// use there.
StoreInst *findPrivateCopy(Value *variable, const Function &region) {
  SmallVector<User *> users(variable->users());
  erase_if(users, [&region](const User *user) {
    return !isa<Instruction>(user) || cast<Instruction>(user)->getFunction() != &region;
  });
  auto *copy = users.size() == 1 && isa<LoadInst>(users.front()) && users.front()->hasOneUse()
                   ? dyn_cast<StoreInst>(users.front()->user_back())
                   : nullptr;
  const auto *local = copy != nullptr
                          ? dyn_cast<AllocaInst>(copy->getPointerOperand()->stripPointerCasts())
                          : nullptr;
  return local != nullptr && local->getName().starts_with("omp.private") ? copy : nullptr;
}

/// Flang can overlook the `map` clause of a scalar from the enclosing procedure, and make it
/// firstprivate as well. On the host, the region's own copies are in its entry block, and those of
/// the constructs inside are not.
bool hasUnaskedCopy(Argument &inRegion) {
  const StoreInst *copy = findPrivateCopy(&inRegion, *inRegion.getParent());
  return copy != nullptr &&
         cast<Instruction>(copy->getPointerOperand())->getParent()->isEntryBlock();
}

bool dropPrivateCopy(Value *variable, const Function &region) {
  StoreInst *copy = findPrivateCopy(variable, region);
  if (copy == nullptr)
    return false;
  Value *local = copy->getPointerOperand();
  copy->eraseFromParent();
  local->replaceAllUsesWith(variable);
  return true;
}

class ItemList {
public:
  ItemList(OpenMPIRBuilder &openMP, const OpenMPIRBuilder::MapInfosTy &given, InsertPoint where,
           const DebugLoc &location, bool isRegion)
      : openMP(openMP), builder(where.getBlock(), where.getPoint()) {
    builder.SetCurrentDebugLocation(location);
    for (unsigned index = 0; index < given.Types.size(); ++index) {
      const auto parent = static_cast<uint64_t>(given.Types[index]) >> memberShift;
      items.push_back({given.BasePointers[index], given.Pointers[index], given.Sizes[index],
                       given.Types[index] & ~MapFlags::OMP_MAP_MEMBER_OF, given.Names[index],
                       given.DevicePointers[index],
                       parent != 0 ? std::optional<unsigned>(parent - 1) : std::nullopt, index});
    }
    for (size_t index = 0, count = items.size(); index < count; ++index)
      repair(index, isRegion);
  }

  /// `variables` are the host's addresses of the kernel's arguments, and `fallback` takes them
  /// last.
  SmallVector<Passing> passArguments(ArrayRef<Value *> variables, Function &fallback,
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
      if (std::ranges::count(items, items[index].origin, &MapItem::memberOf) == 0)
        refuseUnsaved(items[index]);
      if (isLoop)
        way.assignedBytes = findAssignedBytes(items[index], inRegion);
      const bool isOptional = isTestedForPresence(variables[position], &inRegion);
      if (items[index].has(MapFlags::OMP_MAP_LITERAL)) {
        if (isLoop && way.assignedBytes == 0)
          way.constant = findConstant(variables[position]);
        refuseAssignedText(items[index], inRegion, line);
        readOnlyIfPresent(items[index], variables[position], inRegion, line);
        way.isByAddress =
            passAddressIfNeeded(items[index], variables[position], way.assignedBytes != 0);
      } else {
        way.losesPrivateCopy = items[index].has(MapFlags::OMP_MAP_FROM) &&
                               hasUnaskedCopy(inRegion) && dropPrivateCopy(&inRegion, fallback);
        passDescriptor(index, way, inRegion);
      }
      if (isOptional && !items[index].has(MapFlags::OMP_MAP_LITERAL))
        mapOnlyIfPresent(items[index]);
    }
    return passing;
  }

  OpenMPIRBuilder::MapInfosTy &write() {
    erase_if(items, [](const MapItem &item) { return item.base == nullptr; });
    for (const MapItem &item : items) {
      const uint64_t parent =
          item.memberOf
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

  Expected<Function *> findMapper(unsigned index, OpenMPIRBuilder::CustomMapperCallbackTy flangs) {
    return items[index].origin ? flangs(*items[index].origin) : nullptr;
  }

private:
  void repair(size_t index, bool isRegion) {
    MapItem &item = items[index];
    const bool isData = item.has(MapFlags::OMP_MAP_PTR_AND_OBJ);
    // The data has no name of its own. Its descriptor comes before it.
    for (size_t earlier = index; isData && earlier-- > 0 && !ItemName(item.name).isKnown();)
      if (earlier == item.memberOf || items[earlier].memberOf == item.memberOf)
        if (ItemName(items[earlier].name).isKnown())
          item.name = items[earlier].name;
    if (item.deviceInfo != OpenMPIRBuilder::DeviceInfoTy::None)
      return;
    if (!isRegion && isTestedForPresence(item.base, nullptr))
      mapOnlyIfPresent(item);
    const ItemName name(item.name);
    if (isData || item.begin->getName().starts_with("array_offset"))
      repairSection(builder, item, name);
    if (const std::optional<MapItem> gaps = coverGaps(builder, item, name, isRegion))
      items.push_back(*gaps);
  }

  void mapOnlyIfPresent(MapItem &item) {
    item.size =
        builder.CreateSelect(builder.CreateIsNull(item.base), builder.getInt64(0), item.size);
  }

  /// Does nothing unless the item is a descriptor with its data. That is five items: the whole, its
  /// two parts round the address, the address, and the data.
  void passDescriptor(size_t whole, Passing &way, Argument &inRegion) {
    constexpr size_t members = 4;
    if (std::ranges::count(items, items[whole].origin, &MapItem::memberOf) != members ||
        items[whole + members].memberOf != whole)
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
    way.mayBeAbsent = clearIfOptional(*descriptor);
    if (way.mayBeAbsent) {
      const SmallVector<Use *> uses(make_pointer_range(inRegion.uses()));
      IRBuilder<> start(&*inRegion.getParent()->getEntryBlock().begin());
      Value *address = nullIfAbsent(start, &inRegion);
      for (Use *use : uses)
        use->set(address);
    }
  }

  /// The runtime reads clang's order, which has the expression first.
  Constant *nameForRuntime(const MapItem &item) {
    const ItemName name(item.name);
    std::string expression = name.expression.str();
    if (const auto *global = dyn_cast<GlobalVariable>(item.base);
        global != nullptr && !name.isKnown())
      expression = fortranName(global->getName()).value_or(expression);
    uint32_t length = 0;
    return openMP.getOrCreateSrcLocStr(
        (";" + expression + ";" + name.file + ";" + name.line + ";" + name.column + ";;").str(),
        length);
  }

  OpenMPIRBuilder &openMP;
  IRBuilder<> builder;
  /// One without a base has been dropped.
  SmallVector<MapItem> items;
  OpenMPIRBuilder::MapInfosTy written;
};

/// The device's side of `passArguments`.
class Receiver {
public:
  Receiver(StringRef kernel, SmallVectorImpl<Value *> &inputs, LLVMContext &context)
      : passing(readPassing(kernel)), ownInputs(inputs.size()) {
    passing.resize(ownInputs);
    for (const auto [argument, input] : zip(passing, SmallVector<Value *>(ArrayRef(inputs)))) {
      if (argument.assignedBytes != 0)
        assignedScalars.emplace_back(input, argument.assignedBytes);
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
    if (passing[number].losesPrivateCopy) {
      if (!dropPrivateCopy(input, *parameter.getParent()))
        refuse(parameter.getParent()->getName(),
               "flang would lose what the region assigns to a mapped scalar");
      return code;
    }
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
  std::optional<Receiver> receiver;
  if (Config.isTargetDevice())
    receiver.emplace(kernel, inputs, M.getContext());
  std::optional<ItemList> items;
  auto after = stock(&OpenMPIRBuilder::createTarget)(
      this, where, isOffloaded, locals, code, info, entry, defaults, clauses, condition, inputs,
      [&](InsertPointTy at) -> MapInfosTy & {
        items.emplace(*this, listItems(at), at, where.DL, /*isRegion=*/true);
        writePassing(kernel, items->passArguments(inputs, *M.getFunction(kernel), entry.Line));
        return items->write();
      },
      writeBody,
      [&](Argument &parameter, Value *input, Value *&variable, InsertPointTy kernelLocals,
          InsertPointTy at) {
        return receiver ? receiver->receive(parameter, input, variable, kernelLocals, at,
                                            receiveArgument)
                        : receiveArgument(parameter, input, variable, kernelLocals, at);
      },
      [&](unsigned index) { return items->findMapper(index, findMapper); }, dependences, isNowait,
      teamBytes, fallback);
  assignedScalars.clear();
  return after;
}

OpenMPIRBuilder::InsertPointOrErrorTy OpenMPIRBuilder::createTargetData(
    const LocationDescription &where, InsertPointTy locals, InsertPointTy code, Value *device,
    Value *condition, TargetDataInfo &info, GenMapInfoCallbackTy listItems,
    CustomMapperCallbackTy findMapper, omp::RuntimeFunction *standAlone,
    function_ref<InsertPointOrErrorTy(InsertPointTy, BodyGenTy)> writeBody,
    function_ref<void(unsigned, Value *)> noteDeviceAddress, Value *location) {
  // No item is added or dropped here, so flang's indices hold.
  std::optional<ItemList> items;
  return stock(&OpenMPIRBuilder::createTargetData)(
      this, where, locals, code, device, condition, info,
      [&](InsertPointTy at) -> MapInfosTy & {
        return items.emplace(*this, listItems(at), at, where.DL, /*isRegion=*/false).write();
      },
      findMapper, standAlone, writeBody, noteDeviceAddress, location);
}
