// Flang gives all iterations of a `do concurrent` one copy of a variable, and never copies a scalar
// back. Fortran lets each iteration use a variable as a temporary, and keeps an element's value
// after the loop if only one iteration assigned it.
#include "Plugin.h"

#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace ompspirv {

namespace {

/// What is needed of a `CanonicalLoopInfo`, which does not outlive the sharing of its loop.
struct {
  BasicBlock *preheader, *body, *latch;
  Value *trips;
  InsertPoint locals;
} loop;

/// Whether every path through the body stores to the variable.
bool isAlwaysAssigned(const Value *variable) {
  BlockSet reached;
  reached.insert(loop.body);
  for (size_t next = 0; next < reached.size(); ++next) {
    if (reached[next] == loop.latch)
      return false;
    if (none_of(*reached[next], [variable](const Instruction &each) {
          return isa<StoreInst>(each) && getLoadStorePointerOperand(&each) == variable;
        }))
      reached.insert_range(successors(reached[next]));
  }
  return true;
}

/// Stores those pieces of `own` that differ from `before`.
void copyBack(IRBuilderBase &builder, Value *variable, Value *own, Value *before, OwnCopy copy) {
  Type *bits = builder.getIntNTy(8 * copy.grain);
  const Align alignment(MinAlign(copy.grain, 4));
  Value *index = builder.getInt32(0);
  if (copy.bytes > copy.grain) {
    const auto [body, counter] = SplitBlockAndInsertSimpleForLoop(
        builder.getInt32(copy.bytes / copy.grain), builder.GetInsertPoint());
    builder.SetInsertPoint(body);
    index = counter;
  }
  const auto piece = [&](Value *whole) { return builder.CreateGEP(bits, whole, index); };
  Value *after = builder.CreateAlignedLoad(bits, piece(own), alignment);
  Value *isChanged =
      builder.CreateICmpNE(after, builder.CreateAlignedLoad(bits, piece(before), alignment));
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(isChanged, builder.GetInsertPoint(), /*Unreachable=*/false));
  builder.CreateAlignedStore(after, piece(variable), alignment);
}

} // namespace

void localiseAssignedVariable(Value *variable, OwnCopy copy) {
  if (auto *global = dyn_cast<Constant>(variable))
    convertUsersOfConstantsToInstructions(global, loop.body->getParent(),
                                          /*RemoveDeadConstants=*/false);
  const BlockSet body = blocksFrom(loop.body, loop.latch);
  const auto isInBody = [&body](const Use &use) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    return user != nullptr && body.contains(user->getParent());
  };
  // The loop of a reduction uses another variable.
  if (none_of(variable->uses(), isInBody))
    return;
  IRBuilder<> builder(loop.preheader->getTerminator());
  // If all of several iterations assign it, it is undefined afterwards.
  Value *matters =
      !copy.mayKeepValue || (copy.grain == copy.bytes && isAlwaysAssigned(variable))
          ? builder.CreateICmpEQ(loop.trips, ConstantInt::get(loop.trips->getType(), 1))
          : builder.getTrue();
  // These words have the strictest alignment that a variable of this size can have.
  const unsigned wordBytes = MinAlign(copy.bytes, 16);
  Type *storage = ArrayType::get(builder.getIntNTy(8 * wordBytes), copy.bytes / wordBytes);
  const Align alignment(MinAlign(copy.grain, 4));
  Value *own = createLocal(loop.locals, storage);
  Value *before = createLocal(loop.locals, storage);
  variable->replaceUsesWithIf(own, isInBody);
  builder.CreateMemCpy(before, alignment, variable, alignment, copy.bytes);
  builder.SetInsertPoint(loop.body, loop.body->begin());
  builder.CreateMemCpy(own, alignment, before, alignment, copy.bytes);

  BasicBlock *end = loop.latch->splitBasicBlock(loop.latch->begin(), "", /*Before=*/true);
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(matters, end->getTerminator(), /*Unreachable=*/false));
  copyBack(builder, variable, own, before, copy);
}

void localiseAssignedVariables(CanonicalLoopInfo &shared, InsertPoint locals) {
  loop = {shared.getPreheader(), shared.getBody(), shared.getLatch(), shared.getTripCount(),
          locals};
  for (const auto [variable, copy] : assignedVariables)
    localiseAssignedVariable(variable, copy);
}

} // namespace ompspirv
