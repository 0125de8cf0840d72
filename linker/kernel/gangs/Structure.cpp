// Lanes that branch apart take their paths one after the other. That is simple to arrange if every
// branch either skips some blocks or repeats some, so LLVM first rewrites all others that way.
#include "kernel/gangs/Gang.h"
#include "support/Optimiser.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/PostDominators.h>

namespace ompspirv {
namespace {

bool endsLoop(const BranchInst &branch, const LoopInfo &loops) {
  const Loop *loop = loops.getLoopFor(branch.getParent());
  return loop != nullptr && loop->getLoopLatch() == branch.getParent();
}

bool isPlain(const Loop *loop) {
  return loop->isLoopSimplifyForm() && loop->getExitingBlock() == loop->getLoopLatch() &&
         loop->getExitBlock() != nullptr;
}

/// Gives the branch a join of its own, as its second successor.
bool separateJoin(BranchInst &branch, DominatorTree &tree, LoopInfo &loops) {
  BasicBlock *block = branch.getParent();
  if (branch.getSuccessor(0)->getSinglePredecessor() == nullptr) {
    branch.setCondition(IRBuilder<>(&branch).CreateNot(branch.getCondition()));
    branch.swapSuccessors();
  }
  BasicBlock *skipped = branch.getSuccessor(0);
  BasicBlock *join = branch.getSuccessor(1);
  SmallSetVector<BasicBlock *, 4> lasts(from_range, predecessors(join));
  lasts.remove(block);
  if (skipped->getSinglePredecessor() == nullptr || lasts.empty() ||
      !all_of(lasts, [&](const BasicBlock *last) { return tree.dominates(skipped, last); }))
    return false;
  SplitBlockPredecessors(join, lasts.getArrayRef(), ".last", &tree, &loops, nullptr,
                         /*PreserveLCSSA=*/true);
  // Any value will do for the lanes that have none, and the other lanes' needs no blending.
  for (PHINode &phi : join->phis())
    if (const unsigned other = 1 - phi.getBasicBlockIndex(block);
        isa<UndefValue>(phi.getIncomingValue(other)))
      phi.setIncomingValue(other, phi.getIncomingValueForBlock(block));
  return true;
}

} // namespace

bool structure(Function &function) {
  runPasses(function, "lower-switch,mergereturn,fix-irreducible,unify-loop-exits,structurizecfg,"
                      "instsimplify,loop-simplify,lcssa");
  removeUnreachableBlocks(function);
  DominatorTree tree(function);
  LoopInfo loops(tree);
  if (!all_of(loops.getLoopsInPreorder(), isPlain))
    return false;
  SmallVector<BranchInst *> skips;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    auto *branch = dyn_cast<BranchInst>(block->getTerminator());
    if (branch == nullptr && !isa<ReturnInst>(block->getTerminator()))
      return false;
    if (branch != nullptr && branch->isConditional() && !endsLoop(*branch, loops))
      skips.push_back(branch);
  }
  // Outer ones first, so that the inner ones then join before them.
  if (!all_of(skips, [&](BranchInst *skip) { return separateJoin(*skip, tree, loops); }))
    return false;
  const PostDominatorTree later(function);
  return all_of(skips, [&](const BranchInst *skip) {
    return later.dominates(skip->getSuccessor(1), skip->getParent());
  });
}

BasicBlock *joinOf(const BranchInst &branch, const LoopInfo &loops) {
  return endsLoop(branch, loops) ? loops.getLoopFor(branch.getParent())->getExitBlock()
                                 : branch.getSuccessor(1);
}

} // namespace ompspirv
