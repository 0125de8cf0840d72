// Leaves only relaxed atomics on 32- and 64-bit integers, with fences round them, and float adds
// where the variant allows them. Drivers have no narrower atomics, and few for floating point.
#include "spirv/Legalise.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace ompspirv {
namespace {

constexpr AtomicOrdering relaxed = AtomicOrdering::Monotonic;

bool isFloatAdd(const AtomicRMWInst &update) {
  return (update.getOperation() == AtomicRMWInst::FAdd ||
          update.getOperation() == AtomicRMWInst::FSub) &&
         (update.getType()->isFloatTy() || update.getType()->isDoubleTy());
}

/// The 32- or 64-bit integer through which an atomic object is accessed. An object of one or two
/// bytes is a part of the aligned 32 bits that hold it.
class Cell {
public:
  Cell(IRBuilderBase &builder, Value *object, Type *type)
      : builder(builder), type(type), address(object),
        bits(builder.getIntNTy(builder.GetInsertBlock()->getDataLayout().getTypeSizeInBits(type))),
        word(bits) {
    if (bits->getBitWidth() > 64)
      throw Error("an atomic operation on more than 8 bytes needs clang's library calls");
    if (!isNarrow())
      return;
    word = builder.getInt32Ty();
    Value *skew = builder.CreateAnd(builder.CreatePtrToInt(object, builder.getInt64Ty()), 3);
    address = builder.CreatePtrAdd(object, builder.CreateNeg(skew));
    shift = builder.CreateShl(builder.CreateTrunc(skew, word), 3);
  }

  [[nodiscard]] bool isNarrow() const { return bits->getBitWidth() < 32; }

  Value *load() {
    LoadInst *load = builder.CreateLoad(word, address);
    load->setAtomic(relaxed);
    return load;
  }

  Value *swap(Value *expected, Value *replacement) {
    return builder.CreateExtractValue(
        builder.CreateAtomicCmpXchg(address, expected, replacement, {}, relaxed, relaxed), 0);
  }

  Value *extract(Value *from) {
    return coerce(builder, isNarrow() ? builder.CreateLShr(from, shift) : from, type);
  }

  Value *insert(Value *into, Value *value) {
    value = coerce(builder, value, word);
    if (!isNarrow())
      return value;
    Value *mask = builder.CreateShl(ConstantInt::get(word, bits->getBitMask()), shift);
    return builder.CreateOr(builder.CreateAnd(into, builder.CreateNot(mask)),
                            builder.CreateShl(value, shift));
  }

  /// Applies `change` in a compare-and-swap loop, and gives the old value.
  Value *update(function_ref<Value *(Value *)> change) {
    Value *first = load();
    Instruction *next = &*builder.GetInsertPoint();
    BasicBlock *before = next->getParent();
    BasicBlock *retry = before->splitBasicBlock(next, "retry");
    BasicBlock *after = retry->splitBasicBlock(next);
    retry->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(retry);
    PHINode *seen = builder.CreatePHI(word, 2);
    Value *old = extract(seen);
    Value *found = swap(seen, insert(seen, change(old)));
    seen->addIncoming(first, before);
    seen->addIncoming(found, retry);
    builder.CreateCondBr(builder.CreateICmpEQ(found, seen), after, retry);
    builder.SetInsertPoint(next);
    return old;
  }

private:
  IRBuilderBase &builder;
  Type *type;
  Value *address;
  IntegerType *bits;
  Type *word;
  Value *shift = nullptr;
};

void expandStore(IRBuilderBase &builder, StoreInst &store) {
  Value *value = store.getValueOperand();
  Cell cell(builder, store.getPointerOperand(), value->getType());
  if (cell.isNarrow())
    cell.update([value](Value *) { return value; });
  else
    builder.CreateStore(cell.insert(nullptr, value), store.getPointerOperand())->setAtomic(relaxed);
}

Value *expandUpdate(IRBuilderBase &builder, AtomicRMWInst &update, bool hasFloatAdd) {
  const AtomicRMWInst::BinOp operation = update.getOperation();
  Value *address = update.getPointerOperand();
  Value *operand = update.getValOperand();
  if (hasFloatAdd && isFloatAdd(update))
    return builder.CreateAtomicRMW(
        AtomicRMWInst::FAdd, address,
        operation == AtomicRMWInst::FSub ? builder.CreateFNeg(operand) : operand, {}, relaxed);
  Cell cell(builder, address, update.getType());
  if (!cell.isNarrow() && operation <= AtomicRMWInst::UMin && operation != AtomicRMWInst::Nand)
    return cell.extract(
        builder.CreateAtomicRMW(operation, address, cell.insert(nullptr, operand), {}, relaxed));
  return cell.update(
      [&](Value *old) { return buildAtomicRMWValue(operation, builder, old, operand); });
}

Value *expandSwap(IRBuilderBase &builder, AtomicCmpXchgInst &swap) {
  Value *expected = swap.getCompareOperand();
  Value *replacement = swap.getNewValOperand();
  Cell cell(builder, swap.getPointerOperand(), expected->getType());
  Value *old = nullptr;
  if (cell.isNarrow()) {
    old = cell.update([&](Value *seen) {
      return builder.CreateSelect(builder.CreateICmpEQ(seen, expected), replacement, seen);
    });
  } else {
    Value *expectedBits = cell.insert(nullptr, expected);
    old = cell.extract(cell.swap(expectedBits, cell.insert(nullptr, replacement)));
  }
  Value *result = builder.CreateInsertValue(PoisonValue::get(swap.getType()), old, 0);
  return builder.CreateInsertValue(result, builder.CreateICmpEQ(old, expected), 1);
}

AtomicOrdering orderingOf(const Instruction &access) {
  if (const auto *load = dyn_cast<LoadInst>(&access))
    return load->getOrdering();
  if (const auto *store = dyn_cast<StoreInst>(&access))
    return store->getOrdering();
  if (const auto *update = dyn_cast<AtomicRMWInst>(&access))
    return update->getOrdering();
  return cast<AtomicCmpXchgInst>(access).getMergedOrdering();
}

void expand(Instruction *access, bool hasFloatAdd) {
  IRBuilder<> builder(access);
  const AtomicOrdering ordering = orderingOf(*access);
  const AtomicOrdering fence = ordering == AtomicOrdering::SequentiallyConsistent
                                   ? ordering
                                   : AtomicOrdering::AcquireRelease;
  if (isReleaseOrStronger(ordering))
    builder.CreateFence(fence);
  Value *result = nullptr;
  if (auto *load = dyn_cast<LoadInst>(access)) {
    Cell cell(builder, load->getPointerOperand(), load->getType());
    result = cell.extract(cell.load());
  } else if (auto *store = dyn_cast<StoreInst>(access)) {
    expandStore(builder, *store);
  } else if (auto *update = dyn_cast<AtomicRMWInst>(access)) {
    result = expandUpdate(builder, *update, hasFloatAdd);
  } else {
    result = expandSwap(builder, *cast<AtomicCmpXchgInst>(access));
  }
  if (isAcquireOrStronger(ordering))
    builder.CreateFence(fence);
  replaceInstruction(access, result);
}

} // namespace

bool addsFloatsAtomically(Unit &unit) {
  return any_of(instructionsOf<AtomicRMWInst>(*unit.module),
                [](const AtomicRMWInst *update) { return isFloatAdd(*update); });
}

void expandAtomics(Unit &unit) {
  for (Instruction *instruction : instructionsOf<Instruction>(*unit.module))
    if (instruction->isAtomic() && !isa<FenceInst>(instruction))
      expand(instruction, unit.features.has(Feature::FloatAtomics));
}

} // namespace ompspirv
