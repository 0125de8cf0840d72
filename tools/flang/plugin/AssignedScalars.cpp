// Flang gives all iterations of a `do concurrent` one copy of a scalar, and never copies it back.
// Fortran lets each iteration use such a scalar as a temporary, and keeps its value after the loop
// if only one iteration assigned it.
#include "Plugin.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace ompspirv {

SmallVector<std::pair<Value *, unsigned>> assignedScalars;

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

} // namespace

void localiseAssignedScalar(Value *variable, uint64_t bytes) {
  const BlockSet body = blocksFrom(loop.body, loop.latch);
  const auto isInBody = [&body](const Use &use) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    return user != nullptr && body.contains(user->getParent());
  };
  // The loop of a reduction uses another variable.
  if (none_of(variable->uses(), isInBody))
    return;
  IRBuilder<> builder(loop.preheader->getTerminator());
  Type *bits = builder.getIntNTy(8 * bytes);
  const Align alignment(MinAlign(bytes, 4));
  Value *before = builder.CreateAlignedLoad(bits, variable, alignment);
  // If all of several iterations assign it, it is undefined afterwards.
  Value *matters =
      isAlwaysAssigned(variable)
          ? builder.CreateICmpEQ(loop.trips, ConstantInt::get(loop.trips->getType(), 1))
          : builder.getTrue();
  Value *own = createLocal(loop.locals, bits);
  variable->replaceUsesWithIf(own, isInBody);
  builder.SetInsertPoint(loop.body, loop.body->begin());
  builder.CreateStore(before, own);

  BasicBlock *end = loop.latch->splitBasicBlock(loop.latch->begin(), "", /*Before=*/true);
  builder.SetInsertPoint(end->getTerminator());
  Value *after = builder.CreateLoad(bits, own);
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      builder.CreateAnd(matters, builder.CreateICmpNE(after, before)), end->getTerminator(),
      /*Unreachable=*/false));
  builder.CreateAlignedStore(after, variable, alignment);
}

void localiseAssignedScalars(CanonicalLoopInfo &shared, InsertPoint locals) {
  loop = {shared.getPreheader(), shared.getBody(), shared.getLatch(), shared.getTripCount(),
          locals};
  for (const auto [variable, bytes] : assignedScalars)
    localiseAssignedScalar(variable, bytes);
}

} // namespace ompspirv
