// Each lane needs its own copy of a local. Where only whole elements of one size are loaded and
// stored, the lanes' copies of each element lie side by side, so that one vector holds them.
#include "kernel/gangs/Gang.h"

namespace ompspirv {
namespace {

struct Elements {
  uint64_t bytes = 0;
  /// The steps from the local's start to its elements.
  SmallVector<GetElementPtrInst *> steps;
};

/// False if the pointer is used in any other way.
bool findElements(Value *pointer, Elements &elements) {
  for (const Use &use : pointer->uses()) {
    auto *user = cast<Instruction>(use.getUser());
    if (auto *step = dyn_cast<GetElementPtrInst>(user)) {
      elements.steps.push_back(step);
      if (!findElements(step, elements))
        return false;
      continue;
    }
    if (!isa<LoadInst, StoreInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 0))
      return false;
    const uint64_t bytes = user->getDataLayout().getTypeStoreSize(getLoadStoreType(user));
    if (!isPowerOf2_64(bytes) || getLoadStoreAlignment(user) < bytes ||
        (elements.bytes != 0 && elements.bytes != bytes))
      return false;
    elements.bytes = bytes;
  }
  return true;
}

/// Clearing a small array, as in `float sums[8] = {0}`, should not cost it that layout.
void clearByElements(AllocaInst &local) {
  constexpr uint64_t mostElements = 32;
  Type *element = local.getAllocatedType();
  while (element->isArrayTy())
    element = element->getArrayElementType();
  const uint64_t bytes = local.getDataLayout().getTypeAllocSize(element);
  if (element->isStructTy() || sizeOf(local) > mostElements * bytes)
    return;
  for (User *user : make_early_inc_range(local.users())) {
    auto *clear = dyn_cast<MemSetInst>(user);
    IRBuilder<> builder(cast<Instruction>(user));
    if (clear == nullptr || clear->getValue() != builder.getInt8(0) ||
        clear->getLength() != builder.getInt64(sizeOf(local)))
      continue;
    for (uint64_t offset = 0; offset < sizeOf(local); offset += bytes)
      builder.CreateAlignedStore(Constant::getNullValue(element),
                                 builder.CreatePtrAdd(&local, builder.getInt64(offset)),
                                 commonAlignment(local.getAlign(), offset));
    clear->eraseFromParent();
  }
}

/// Gives the distance from one lane's copy to the next.
uint64_t interleave(AllocaInst &local, unsigned width) {
  clearByElements(local);
  Elements elements;
  if (!findElements(&local, elements) || elements.bytes == 0 || local.getAlign() < elements.bytes)
    return alignTo(sizeOf(local), local.getAlign());
  for (GetElementPtrInst *step : elements.steps) {
    IRBuilder<> builder(step);
    step->setOperand(1, builder.CreateMul(step->getOperand(1), builder.getInt64(width)));
  }
  // The accesses may have counted on the alignment of the whole.
  SmallVector<Value *> pointers(elements.steps.begin(), elements.steps.end());
  pointers.push_back(&local);
  for (Value *pointer : pointers)
    for (User *user : pointer->users())
      if (isa<LoadInst, StoreInst>(user))
        setLoadStoreAlignment(user, Align(elements.bytes));
  return elements.bytes;
}

} // namespace

void placeLocals(Gang &gang, Gang::Allocator allocate) {
  IRBuilder<> builder(gang.function->getContext());
  for (AllocaInst *local : localsOf(*gang.function)) {
    const uint64_t bytes = alignTo(sizeOf(*local), local->getAlign()) * gang.width;
    const uint64_t distance = interleave(*local, gang.width);
    builder.SetInsertPoint(gang.lane->getNextNode());
    const auto advance = [&builder](Value *pointer, Value *index, uint64_t step) {
      return builder.CreatePtrAdd(pointer,
                                  builder.CreateMul(builder.CreateZExt(index, builder.getInt64Ty()),
                                                    builder.getInt64(step)));
    };
    // Without barriers, one gang has ended before the next starts.
    Value *room = allocate(builder, bytes * (gang.hasBarriers ? gang.mostGangs() : 1),
                           std::max(local->getAlign(), Align(scratchAlignment)));
    if (gang.hasBarriers)
      room = advance(room, gang.number(), bytes);
    replaceInstruction(local, advance(room, gang.lane, distance));
  }
}

} // namespace ompspirv
