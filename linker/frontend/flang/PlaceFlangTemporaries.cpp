// Flang puts array temporaries on the heap, which all of a device's threads share. Small ones
// become locals here.
#include "frontend/flang/Flang.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace ompspirv {
namespace {

constexpr uint64_t mostConstantBytes = 1024;
/// For a size that is not constant here. It often is, once the function has been inlined.
constexpr uint64_t reservedBytes = 256;

bool isOnlyRead(const User *field) {
  return isa<GetElementPtrInst>(field) ? all_of(field->users(), IsaPred<LoadInst>)
                                       : isa<LoadInst>(field);
}

/// Looks through a local descriptor that is written once.
const Value *findAddress(Value *address) {
  auto *load = dyn_cast<LoadInst>(address);
  auto *descriptor =
      dyn_cast_or_null<AllocaInst>(load ? load->getPointerOperand()->stripPointerCasts() : nullptr);
  if (descriptor == nullptr)
    return address;
  SmallVector<User *> writers(descriptor->users());
  erase_if(writers, isOnlyRead);
  auto *store = writers.size() == 1 ? dyn_cast<StoreInst>(writers.front()) : nullptr;
  return store != nullptr && store->getValueOperand()->getType()->isStructTy()
             ? FindInsertedValue(store->getValueOperand(), {0})
             : address;
}

void useLocalIfSmall(CallInst *allocation, CallInst *release) {
  Function &function = *allocation->getFunction();
  IRBuilder<> builder(allocation);
  Value *isLarge =
      builder.CreateICmpUGT(allocation->getArgOperand(0), builder.getInt64(reservedBytes));
  BasicBlock *before = allocation->getParent();
  Instruction *large = SplitBlockAndInsertIfThen(isLarge, allocation, /*Unreachable=*/false);
  PHINode *address = IRBuilder<>(allocation).CreatePHI(allocation->getType(), 2);
  allocation->replaceAllUsesWith(address);
  allocation->moveBefore(large->getIterator());
  address->addIncoming(allocation, large->getParent());
  address->addIncoming(createLocal(function, reservedBytes, Align(16)), before);
  release->moveBefore(
      SplitBlockAndInsertIfThen(isLarge, release, /*Unreachable=*/false)->getIterator());
}

/// Flang frees a temporary in one place, in the function that made it.
void moveSmallTemporaries(Function &function) {
  DenseMap<const Value *, SmallVector<CallInst *>> releases;
  for (CallInst *release : callsIn(function, "free"))
    releases[findAddress(release->getArgOperand(0))].push_back(release);
  for (CallInst *allocation : callsIn(function, "malloc")) {
    if (releases[allocation].size() != 1)
      continue;
    CallInst *release = releases[allocation].front();
    const auto *bytes = dyn_cast<Constant>(allocation->getArgOperand(0));
    const auto *size = dyn_cast_or_null<ConstantInt>(
        bytes != nullptr ? ConstantFoldConstant(bytes, function.getDataLayout()) : nullptr);
    if (!DominatorTree(function).dominates(allocation, release))
      continue;
    if (size == nullptr) {
      useLocalIfSmall(allocation, release);
    } else if (size->getZExtValue() < mostConstantBytes) {
      release->eraseFromParent();
      replaceInstruction(allocation, createLocal(function, size->getZExtValue(), Align(16)));
    }
  }
}

/// A construct's private arrays end with it, and flang leaves them on the stack.
void reclaimStackInLoops(Function &function) {
  const LoopInfo loops{DominatorTree(function)};
  SetVector<const Loop *> growing;
  for (const AllocaInst *local : instructionsOf<AllocaInst>(function))
    for (const Loop *loop = loops.getLoopFor(local->getParent()); loop != nullptr;
         loop = loop->getParentLoop())
      growing.insert(loop);
  for (const Loop *loop : growing) {
    IRBuilder<> builder(loop->getHeader(), loop->getHeader()->getFirstInsertionPt());
    Value *mark = builder.CreateStackSave();
    // A latch that may leave the loop could be followed by uses.
    for (BasicBlock *latch : predecessors(loop->getHeader()))
      if (loop->contains(latch) && latch->getSingleSuccessor() != nullptr)
        IRBuilder<>(latch->getTerminator()).CreateStackRestore(mark);
  }
}

} // namespace

void placeFlangTemporaries(Program &program) {
  for (Function *function : flangFunctions(*program.module)) {
    moveSmallTemporaries(*function);
    reclaimStackInLoops(*function);
  }
}

} // namespace ompspirv
