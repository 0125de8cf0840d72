// HIP's shuffles and votes need no mask: they take the lanes that are there, since AMD's run in
// lock step. Ours drift apart or take turns, and must be told whom to wait for. So where lanes
// part, they vote on who goes which way, and where they meet again they take up the mask that they
// had before. Nobody waits for a lane that has ended, so a branch that only leads some lanes to
// their end costs nothing, and most masks are simply full.
#include "kernel/Unit.h"
#include "kernel/analysis/Divergence.h"

namespace ompspirv {
namespace {

/// Any call that could be, or hold, a wait for other threads.
bool mayWait(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (call == nullptr || isa<IntrinsicInst>(call))
    return false;
  const KnownFunction *known = findKnownFunction(calleeName(call));
  if (known == nullptr)
    return !call->getCalledFunction()->isDeclaration() && call->isConvergent();
  return known->effect == Effect::Meets || known->name == primitive::yield.name;
}

class Masks {
public:
  explicit Masks(Function &region) : tree(region), divergent(findDivergentBranches(region)) {
    for (const BasicBlock &block : region)
      if (!leadToWait.contains(&block) && any_of(block, mayWait)) {
        leadToWait.insert(&block);
        leadToWait.insert_range(blocksOnPaths(&block, nullptr, /*backwards=*/true));
      }
    hasSplits = any_of(divergent, [&](const BasicBlock *block) { return splits(block); });
  }

  Value *in(BasicBlock *block) {
    Type *word = Type::getInt32Ty(block->getContext());
    if (block->isEntryBlock() || !hasSplits)
      return Constant::getAllOnesValue(word);
    if (Value *known = masks.lookup(block))
      return known;
    for (const DomTreeNode *above = tree.getNode(block)->getIDom(); above != nullptr;
         above = above->getIDom())
      if (allMeetAgain(above->getBlock(), block)) {
        Value *earlier = in(above->getBlock());
        return masks[block] = earlier;
      }
    PHINode *phi = PHINode::Create(word, 2, "lanes", block->begin());
    masks[block] = phi;
    for (BasicBlock *from : predecessors(block))
      phi->addIncoming(onEdge(from, block), from);
    return phi;
  }

  /// The calls that were added, whose callee is yet to be inlined.
  SmallVector<CallInst *> votes;

private:
  [[nodiscard]] bool splits(const BasicBlock *block) const {
    return divergent.contains(block) &&
           all_of(successors(block), [&](auto *next) { return leadToWait.contains(next); });
  }

  /// Whether each lane that leaves `start` comes to `join` exactly once, or never waits again.
  [[nodiscard]] bool allMeetAgain(const BasicBlock *start, const BasicBlock *join) const {
    const BlockSet before = blocksOnPaths(join, start, /*backwards=*/true);
    return !before.contains(join) && all_of(blocksOnPaths(start, join), [&](auto *block) {
      return before.contains(block) || !leadToWait.contains(block);
    });
  }

  Value *onEdge(BasicBlock *from, BasicBlock *to) {
    Value *mask = in(from);
    if (!splits(from))
      return mask;
    auto *branch = cast<BranchInst>(from->getTerminator());
    IRBuilder<> builder(branch);
    CallInst *&taken = takenAt[from];
    if (taken == nullptr)
      votes.push_back(taken =
                          emitCall(builder, service::splitLanes, {mask, branch->getCondition()}));
    return branch->getSuccessor(0) == to ? static_cast<Value *>(taken)
                                         : builder.CreateXor(mask, taken);
  }

  const DominatorTree tree;
  const BlockSet divergent;
  BlockSet leadToWait;
  bool hasSplits = false;
  DenseMap<const BasicBlock *, Value *> masks;
  DenseMap<const BasicBlock *, CallInst *> takenAt;
};

} // namespace

void findActiveLanes(Unit &unit) {
  const FunctionSet asking = directCallers(*unit.module, {primitive::activeLanes});
  if (asking.empty())
    return;
  // A gang's lanes do run in lock step, so a vote finds them.
  if (unit.warps == Warps::OfGangs) {
    for (CallInst *call : callsTo(*unit.module, primitive::activeLanes)) {
      IRBuilder<> builder(call);
      CallInst *vote =
          emitCall(builder, primitive::ballot, {builder.getInt32(~0U), builder.getTrue()});
      vote->setMetadata(activeLanesNote, MDNode::get(call->getContext(), {}));
      replaceInstruction(call, vote);
    }
    return;
  }
  // Every branch now has two different ways.
  unit.run("function(simplifycfg,lower-switch)");
  SmallVector<CallInst *> votes;
  for (Function *region : asking) {
    Masks masks(*region);
    for (CallInst *call : callsIn(*region, primitive::activeLanes))
      replaceInstruction(call, masks.in(call->getParent()));
    votes.append(masks.votes);
  }
  if (!votes.empty()) {
    Function *declared = votes.front()->getCalledFunction();
    declared->setName("");
    Function *vote = unit.extractor.import(service::splitLanes, Place::Team);
    declared->replaceAllUsesWith(vote);
    for_each(votes, inlineCall);
  }
  unit.run("globaldce,function(instcombine<no-verify-fixpoint>,simplifycfg)");
}

} // namespace ompspirv
