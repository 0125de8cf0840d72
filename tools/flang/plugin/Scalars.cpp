// How a region gets the scalars that it uses, where flang's way would lose a value.
#include "MapItems.h"

namespace ompspirv {
namespace {

/// In a `do concurrent` all procedures are pure, so only a subroutine can change its argument.
bool mayBeWritten(const Value *address) {
  return any_of(address->users(), [](const User *user) {
    if (isa<GetElementPtrInst>(user))
      return mayBeWritten(user);
    return !isa<LoadInst>(user) && (!isa<CallInst>(user) || user->getType()->isVoidTy());
  });
}

} // namespace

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

OwnCopy findOwnCopy(const MapItem &item, const Argument &address) {
  const auto *size = dyn_cast<ConstantInt>(item.size);
  const ItemName name(item.name);
  const unsigned bytes = size != nullptr ? size->getLimitedValue(UINT_MAX) : 0;
  if (const auto planned = concurrentPlan.copies.find(name.expression);
      planned != concurrentPlan.copies.end()) {
    if (size == nullptr)
      refuse(name.place(), "the iterations of a `do concurrent` would share the temporary '" +
                               variableName(name.expression) + "'. Name it in `local`");
    return {bytes, planned->second.grain, planned->second.mayKeepValue};
  }
  constexpr uint64_t mostBytes = 16;
  if (size == nullptr || bytes > mostBytes || !mayBeWritten(&address))
    return {};
  const auto isWhole = [&](const User *user) {
    return isa<LoadInst>(user) ||
           (isa<StoreInst>(user) && address.getParent()->getDataLayout().getTypeStoreSize(
                                        user->getOperand(0)->getType()) == bytes);
  };
  return item.has(MapFlags::OMP_MAP_LITERAL) || all_of(address.users(), isWhole)
             ? OwnCopy{bytes, bytes, true}
             : OwnCopy{};
}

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

void copyOnHost(const MapItem &item, Argument &inRegion) {
  IRBuilder<> builder(&*inRegion.getParent()->getEntryBlock().begin());
  const SmallVector<Use *> uses(make_pointer_range(inRegion.uses()));
  AllocaInst *copy = builder.CreateAlloca(builder.getInt8Ty(), item.size);
  copy->setAlignment(Align(16));
  // An optional argument may be absent.
  builder.CreateMemMove(copy, {},
                        builder.CreateSelect(builder.CreateIsNull(&inRegion), copy, &inRegion), {},
                        item.size);
  for (Use *use : uses)
    use->set(copy);
}

} // namespace ompspirv
