// Flang maps an optional argument as if it were present, and tells the region that it is.
#include "MapItems.h"

#include <llvm/IR/InstIterator.h>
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

/// The descriptor of an allocatable or a pointer is copied through another local.
bool copiesOptional(const AllocaInst *local, bool mayBeIndirect = true) {
  return any_of(local->users(), [&](const User *user) {
    const auto *copy = dyn_cast<MemCpyInst>(user);
    if (copy == nullptr || copy->getDest() != local)
      return false;
    const auto *other = dyn_cast<AllocaInst>(copy->getSource());
    return mayBeNull(copy->getSource()) ||
           (other != nullptr && mayBeIndirect && copiesOptional(other, false));
  });
}

bool isDirective(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName().starts_with("__tgt_");
}

Use *findDescriptorRead(Instruction &reader) {
  if (const auto *field = dyn_cast<GetElementPtrInst>(&reader))
    return Descriptor::isType(field->getSourceElementType()) ? &reader.getOperandUse(0) : nullptr;
  auto *copy = dyn_cast<MemCpyInst>(&reader);
  const auto *local = copy != nullptr ? dyn_cast<AllocaInst>(copy->getDest()) : nullptr;
  return local != nullptr && Descriptor::isType(local->getAllocatedType())
             ? &copy->getRawSourceUse()
             : nullptr;
}

Constant *emptyDescriptor(Module &module) {
  // The head, 15 dimensions, and room for a derived type's description.
  Type *type = ArrayType::get(Type::getInt64Ty(module.getContext()), 3 + (15 * 3) + 2);
  constexpr StringLiteral name = "omp_spirv.absent";
  return module.getOrInsertGlobal(name, type, [&] {
    return new GlobalVariable(module, type, /*isConstant=*/true, GlobalValue::PrivateLinkage,
                              Constant::getNullValue(type), name);
  });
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
  if (local == nullptr || !copiesOptional(local))
    return false;
  IRBuilder<>(local->getParent(), std::next(local->getIterator()))
      .CreateStore(Constant::getNullValue(descriptor.type), local);
  return true;
}

void readAbsentDescriptorsAsEmpty(Function &function) {
  if (none_of(instructions(function), isDirective))
    return;
  for (Instruction &reader : instructions(function))
    if (Use *descriptor = findDescriptorRead(reader); descriptor != nullptr &&
                                                      isa<Argument, PHINode>(descriptor->get()) &&
                                                      mayBeNull(descriptor->get())) {
      IRBuilder<> builder(&reader);
      descriptor->set(builder.CreateSelect(builder.CreateIsNull(*descriptor),
                                           emptyDescriptor(*function.getParent()), *descriptor));
    }
}

Value *nullIfAbsent(IRBuilderBase &builder, Value *descriptor) {
  constexpr unsigned versionOffset = 16;
  Value *version = builder.CreateLoad(
      builder.getInt32Ty(), builder.CreatePtrAdd(descriptor, builder.getInt64(versionOffset)));
  return builder.CreateSelect(builder.CreateIsNull(version),
                              ConstantPointerNull::get(builder.getPtrTy()), descriptor);
}

} // namespace ompspirv
