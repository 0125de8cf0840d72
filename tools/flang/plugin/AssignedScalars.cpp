// Flang gives all iterations of a `do concurrent` one copy of a scalar, and never copies it back.
// Fortran lets each iteration use such a scalar as a temporary, and keeps its value after the loop
// if only one iteration assigned it.
#include "Plugin.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace ompspirv {

SmallVector<std::pair<Value *, unsigned>> assignedScalars;

namespace {

/// Whether every path through the body stores to the variable.
bool isAlwaysAssigned(const CanonicalLoopInfo &loop, const Value *variable) {
  BlockSet reached;
  reached.insert(loop.getBody());
  for (size_t next = 0; next < reached.size(); ++next) {
    if (reached[next] == loop.getLatch())
      return false;
    if (none_of(*reached[next], [variable](const Instruction &each) {
          return isa<StoreInst>(each) && getLoadStorePointerOperand(&each) == variable;
        }))
      reached.insert_range(successors(reached[next]));
  }
  return true;
}

void localise(CanonicalLoopInfo &loop, InsertPoint locals, Value *variable, uint64_t bytes) {
  const BlockSet body = blocksFrom(loop.getBody(), loop.getLatch());
  const auto isInBody = [&body](const Use &use) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    return user != nullptr && body.contains(user->getParent());
  };
  // The loop of a reduction uses another variable.
  if (none_of(variable->uses(), isInBody))
    return;
  IRBuilder<> builder(loop.getPreheader()->getTerminator());
  Type *bits = builder.getIntNTy(8 * bytes);
  const Align alignment(MinAlign(bytes, 4));
  Value *before = builder.CreateAlignedLoad(bits, variable, alignment);
  // If all of several iterations assign it, it is undefined afterwards.
  Value *matters =
      isAlwaysAssigned(loop, variable)
          ? builder.CreateICmpEQ(loop.getTripCount(), ConstantInt::get(loop.getIndVarType(), 1))
          : builder.getTrue();
  Value *own = createLocal(locals, bits);
  variable->replaceUsesWithIf(own, isInBody);
  builder.SetInsertPoint(loop.getBody(), loop.getBody()->begin());
  builder.CreateStore(before, own);

  BasicBlock *end = loop.getLatch()->splitBasicBlock(loop.getLatch()->begin(), "", /*Before=*/true);
  builder.SetInsertPoint(end->getTerminator());
  Value *after = builder.CreateLoad(bits, own);
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      builder.CreateAnd(matters, builder.CreateICmpNE(after, before)), end->getTerminator(),
      /*Unreachable=*/false));
  builder.CreateAlignedStore(after, variable, alignment);
}

} // namespace

void localiseAssignedScalars(CanonicalLoopInfo &loop, InsertPoint locals) {
  for (const auto [variable, bytes] : assignedScalars)
    localise(loop, locals, variable, bytes);
}

} // namespace ompspirv
