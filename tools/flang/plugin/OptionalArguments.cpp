// Flang maps an optional argument as if it were present, and tells the region that it is.
#include "MapItems.h"

#include <llvm/IR/IntrinsicInst.h>

namespace ompspirv {
namespace {

bool isTested(const Value *address) {
  return address != nullptr && any_of(address->users(), [](const User *user) {
           return isa<PtrToIntInst>(user) && any_of(user->users(), IsaPred<ICmpInst>);
         });
}

/// Flang may choose between null and a descriptor of its own. The choices are filled in later.
bool mayBeNull(const Value *descriptor) { return isa<PHINode>(descriptor) || isTested(descriptor); }

/// The optional argument whose copy this local is. That of an allocatable or a pointer goes
/// through another local.
Value *findOptionalSource(AllocaInst *local, bool mayBeIndirect = true) {
  for (User *user : local->users()) {
    const auto *copy = dyn_cast<MemCpyInst>(user);
    if (copy == nullptr || copy->getDest() != local)
      continue;
    Value *source = copy->getSource();
    // An earlier call may have guarded it.
    if (auto *choice = dyn_cast<SelectInst>(source);
        choice != nullptr && isa<GlobalVariable>(choice->getTrueValue()))
      source = choice->getFalseValue();
    if (mayBeNull(source))
      return source;
    if (auto *other = dyn_cast<AllocaInst>(source); other != nullptr && mayBeIndirect)
      if (Value *first = findOptionalSource(other, false))
        return first;
  }
  return nullptr;
}

} // namespace

void readOnlyIfPresent(const MapItem &item, Value *variable, Argument &inRegion, unsigned line) {
  // The region may ask about its private copy.
  bool isAsked = isTested(&inRegion);
  for (const User *load : inRegion.users())
    for (const User *store : load->users())
      isAsked |= isa<StoreInst>(store) && isTested(store->getOperand(1));
  if (isAsked && isa<Argument>(variable))
    refuse(ItemName(item.name).file + ":" + Twine(line),
           "in a region, flang takes an optional scalar to be present. Call PRESENT before the "
           "region, or name the scalar in a `map` clause");
  StoreInst *copy = item.findCopy();
  if (copy == nullptr || !isa<Argument>(variable) || !isTested(variable))
    return;
  auto *value = cast<LoadInst>(copy->getValueOperand());
  IRBuilder<> builder(value);
  value->setOperand(
      0, builder.CreateSelect(builder.CreateIsNull(variable), copy->getPointerOperand(), variable));
  // Its private copy is made from the host's variable if the region runs on the host.
  for (User *user : make_early_inc_range(inRegion.users()))
    if (auto *load = dyn_cast<LoadInst>(user)) {
      builder.SetInsertPoint(load);
      Value *unread = createLocal({&load->getFunction()->getEntryBlock(), {}}, load->getType());
      load->setOperand(0, builder.CreateSelect(builder.CreateIsNull(&inRegion), unread, &inRegion));
    }
}

bool clearIfOptional(const Descriptor &descriptor) {
  auto *local = dyn_cast<AllocaInst>(descriptor.address->stripPointerCasts());
  Value *source = local != nullptr ? findOptionalSource(local) : nullptr;
  if (source == nullptr)
    return false;
  // For a `do concurrent` and for `use_device_addr`, it reads the argument without asking.
  auto *zeros = new GlobalVariable(*local->getModule(), descriptor.type, /*isConstant=*/true,
                                   GlobalValue::PrivateLinkage,
                                   Constant::getNullValue(descriptor.type), "absent");
  for (Use &use : make_early_inc_range(source->uses()))
    if (isa<GetElementPtrInst, MemCpyInst>(use.getUser())) {
      IRBuilder<> builder(cast<Instruction>(use.getUser()));
      use.set(builder.CreateSelect(builder.CreateIsNull(source), zeros, source));
    }
  IRBuilder<>(local->getParent(), std::next(local->getIterator()))
      .CreateStore(Constant::getNullValue(descriptor.type), local);
  return true;
}

Value *nullIfAbsent(IRBuilderBase &builder, Value *descriptor) {
  constexpr unsigned versionOffset = 16;
  Value *version = builder.CreateLoad(
      builder.getInt32Ty(), builder.CreatePtrAdd(descriptor, builder.getInt64(versionOffset)));
  return builder.CreateSelect(builder.CreateIsNull(version),
                              ConstantPointerNull::get(builder.getPtrTy()), descriptor);
}

} // namespace ompspirv
