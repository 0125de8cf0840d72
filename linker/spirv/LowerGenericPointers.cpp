// Mesa's drivers have no generic pointers. In the variant for them, a generic address is an integer
// whose top two bits name its space, and each access branches on those.
#include "spirv/Legalise.h"

namespace ompspirv {
namespace {

constexpr unsigned tagShift = 62;

/// A global address starts with two equal bits, and so needs no tag.
uint64_t tagOf(unsigned space) { return space == PrivateSpace ? 1 : space == LocalSpace ? 2 : 0; }

bool isGeneric(const Value *value) {
  return value->getType()->isPointerTy() &&
         value->getType()->getPointerAddressSpace() == GenericSpace;
}

class GenericLowering {
public:
  explicit GenericLowering(Module &module) : builder(module.getContext()) {
    for (const AddrSpaceCastInst *cast : instructionsOf<AddrSpaceCastInst>(module))
      if (tagOf(cast->getSrcAddressSpace()) != 0)
        taggedSpaces.insert(cast->getSrcAddressSpace());
  }

  /// For an instruction that uses a generic pointer, and makes none.
  void rewriteUse(Instruction *user) {
    const unsigned operand = isa<StoreInst>(user) ? 1 : 0;
    Value *address = addressOf(user->getOperand(operand));
    if (isa<PtrToIntInst>(user))
      return replaceInstruction(user, address);

    BasicBlock *before = user->getParent();
    BasicBlock *after = before->splitBasicBlock(user);
    before->getTerminator()->eraseFromParent();
    // Only the old value of a compare-and-swap is used by now.
    const bool isSwap = isa<AtomicCmpXchgInst>(user);
    Type *type = isSwap ? user->getOperand(1)->getType() : user->getType();
    builder.SetInsertPoint(user);
    PHINode *result = type->isVoidTy() ? nullptr : builder.CreatePHI(type, 3);

    const auto accessIn = [&](unsigned space) {
      auto *block = BasicBlock::Create(user->getContext(), "", after->getParent(), after);
      builder.SetInsertPoint(block);
      Value *own = builder.CreateSub(address, builder.getInt64(tagOf(space) << tagShift));
      Instruction *access = user->clone();
      access->setOperand(operand, builder.CreateIntToPtr(own, builder.getPtrTy(space)));
      builder.Insert(access);
      if (result != nullptr)
        result->addIncoming(isSwap ? builder.CreateExtractValue(access, 0) : access, block);
      builder.CreateBr(after);
      return block;
    };
    BasicBlock *global = accessIn(GlobalSpace);
    builder.SetInsertPoint(before);
    SwitchInst *choice = builder.CreateSwitch(
        builder.CreateTrunc(builder.CreateLShr(address, tagShift), builder.getInt32Ty()), global);
    for (const unsigned space : taggedSpaces)
      choice->addCase(builder.getInt32(tagOf(space)), accessIn(space));

    if (isSwap)
      for (User *oldValue : make_early_inc_range(user->users()))
        replaceInstruction(cast<Instruction>(oldValue), result);
    replaceInstruction(user, isSwap ? nullptr : result);
  }

private:
  /// After `assignAddressSpaces`, a pointer is a cast and then a chain of byte offsets.
  Value *addressOf(Value *pointer) {
    auto *source = dyn_cast<Instruction>(pointer);
    if (source == nullptr)
      return builder.getInt64(0);
    if (const auto known = addresses.find(source); known != addresses.end())
      return known->second;
    Value *address = source->getOperand(0);
    if (isa<GetElementPtrInst>(source)) {
      Value *base = addressOf(address);
      builder.SetInsertPoint(source);
      address = builder.CreateAdd(base, source->getOperand(1));
    } else if (const auto *cast = dyn_cast<AddrSpaceCastInst>(source)) {
      builder.SetInsertPoint(source);
      address = builder.CreateAdd(builder.CreatePtrToInt(address, builder.getInt64Ty()),
                                  builder.getInt64(tagOf(cast->getSrcAddressSpace()) << tagShift));
    }
    addresses[source] = address;
    return address;
  }

  IRBuilder<> builder;
  SetVector<unsigned> taggedSpaces;
  /// They follow a load or a cast when that is itself rewritten.
  DenseMap<const Instruction *, WeakTrackingVH> addresses;
};

} // namespace

void lowerGenericPointers(Unit &unit) {
  SmallVector<Instruction *> uses = instructionsOf<Instruction>(*unit.module);
  erase_if(uses, [](const Instruction *each) {
    // Every pointer has an integer form, which is often unused.
    return isGeneric(each) || none_of(each->operand_values(), isGeneric) ||
           (isa<PtrToIntInst>(each) && each->use_empty());
  });
  unit.needsBasicVariant |= !uses.empty();
  if (!unit.isBasic)
    return;
  GenericLowering lowering(*unit.module);
  for (Instruction *user : uses)
    lowering.rewriteUse(user);
}

} // namespace ompspirv
