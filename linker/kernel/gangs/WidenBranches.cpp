// The gang follows a branch if any lane does. So the blocks stay as they are, each with a mask, and
// where lanes meet again their values are blended.
#include "kernel/gangs/Widener.h"

#include <llvm/Analysis/InstructionSimplify.h>

namespace ompspirv {
namespace {

/// Whether the skipped blocks cost less than asking if any lane needs them, and can run for none.
bool skipsLittle(const BranchInst &branch, const Variation &variation) {
  constexpr size_t little = 16;
  SmallVector<BasicBlock *> skipped;
  variation.tree.getDescendants(branch.getSuccessor(0), skipped);
  return sum_of(map_range(skipped, [](const BasicBlock *block) { return block->size() - 1; })) <=
             little &&
         all_of(skipped, [&](const BasicBlock *block) {
           return !variation.loops.isLoopHeader(block) && isHarmless(*block);
         });
}

} // namespace

Widener::Widener(Gang &gang, const Variation &variation)
    : gang(gang), variation(variation), builder(gang.function->getContext()) {}

Widener::Wide Widener::forEachPart(function_ref<Value *(unsigned)> emit) const {
  return map_to_vector<2>(seq(gang.width / vectorLanes), emit);
}

Value *Widener::hasSteps(Value *value) {
  return stepConditions.lookup_or(value, builder.getTrue());
}

Value *Widener::wide(Value *value, unsigned part) {
  // Made where it is needed, it takes no registers in between.
  if (const std::optional<Step> step = variation.stepOf(value);
      step && hasSteps(value) == builder.getTrue())
    return emitRamp(builder, value, step->size, part * vectorLanes);
  if (deferredSizes.contains(value))
    return emitVectorForm(*cast<Instruction>(value), part);
  return vectors.at(value)[part];
}

Widener::Wide Widener::wide(Value *value) {
  return forEachPart([&](unsigned part) { return wide(value, part); });
}

Widener::Wide Widener::emitPhis(Type *type) {
  return forEachPart([&](unsigned) { return builder.CreatePHI(vectorOf(type), 2); });
}

Widener::Mask Widener::maskOf(Wide lanes) {
  Value *isFull = emitAll(builder, builder.CreateAnd(lanes));
  return {std::move(lanes), isFull};
}

Value *Widener::emitAnyLane(const Wide &lanes) { return emitAny(builder, builder.CreateOr(lanes)); }

void Widener::enterBlock(BasicBlock &block) {
  builder.SetInsertPoint(block.getFirstInsertionPt());
  const DomTreeNode *parent = variation.tree.getNode(&block)->getIDom();
  if (parent == nullptr) {
    Value *size = builder.getInt32(gang.width);
    Value *left = gang.isWholeTeam
                      ? size
                      : builder.CreateSub(gang.threads(), builder.CreateMul(gang.number(), size));
    mask.isFull = builder.CreateICmpUGE(left, size);
    mask.lanes = forEachPart([&](unsigned part) {
      return builder.CreateICmpULT(emitRamp(builder, builder.getInt32(0), 1, part * vectorLanes),
                                   emitRamp(builder, left, 0));
    });
    return;
  }
  const BasicBlock *above = parent->getBlock();
  const Loop *entered = variation.loops.isLoopHeader(&block) ? variation.loops[&block] : nullptr;
  const Loop *loop = variation.loops[above];
  if (loop != nullptr && !loop->contains(&block)) {
    mask = masks.at(variation.tree.getNode(loop->getHeader())->getIDom()->getBlock());
  } else if (entered != nullptr && divergentLoops.contains(entered)) {
    mask = maskOf(emitPhis(builder.getInt1Ty()));
    for (const auto [phi, lanes] : zip(mask.lanes, masks.at(above).lanes))
      cast<PHINode>(phi)->addIncoming(lanes, branches.at(above)->getParent());
  } else if (const auto *branch = cast<BranchInst>(branches.at(above));
             goingOn.contains(branch) && branch->getSuccessor(0) == &block) {
    mask = maskOf(goingOn.at(branch));
  } else {
    mask = masks.at(above);
  }
}

void Widener::startPhi(PHINode &phi) {
  builder.SetInsertPoint(&phi);
  vectors[&phi] = emitPhis(phi.getType());
  if (variation.stepOf(&phi))
    stepConditions[&phi] = builder.CreatePHI(builder.getInt1Ty(), 2);
}

void Widener::widenBranch(BranchInst &branch, const Loop *repeated) {
  builder.SetInsertPoint(&branch);
  const bool goesOnIfFalse = repeated != nullptr && branch.getSuccessor(0) != repeated->getHeader();
  const Wide lanes = forEachPart([&](unsigned part) {
    Value *condition = wide(branch.getCondition(), part);
    return builder.CreateLogicalAnd(mask.lanes[part],
                                    goesOnIfFalse ? builder.CreateNot(condition) : condition);
  });
  if (goesOnIfFalse)
    branch.swapSuccessors();
  branch.setCondition(alwaysTaken.contains(&branch) ? builder.getTrue() : emitAnyLane(lanes));
  goingOn[&branch] = lanes;
  if (repeated != nullptr)
    for (const auto [phi, next] : zip(masks.at(repeated->getHeader()).lanes, lanes))
      cast<PHINode>(phi)->addIncoming(next, branch.getParent());
}

/// Each lane keeps the value of the last iteration in which it took part.
Value *Widener::emitLastValue(Value *value, const BranchInst &latch, unsigned part) {
  BasicBlock *header = latch.getSuccessor(0);
  PHINode *kept = PHINode::Create(value->getType(), 2, "kept", header->begin());
  Value *latest = builder.CreateSelect(masks.at(header).lanes[part], value, kept);
  for (BasicBlock *from : predecessors(header))
    kept->addIncoming(from == latch.getParent() ? latest : Constant::getNullValue(kept->getType()),
                      from);
  return latest;
}

void Widener::finishPhi(PHINode &phi, const BranchInst *parting) {
  for (const auto [value, from] : zip(phi.incoming_values(), phi.blocks())) {
    builder.SetInsertPoint(from->getTerminator());
    if (const auto condition = stepConditions.find(&phi); condition != stepConditions.end())
      cast<PHINode>(condition->second)->addIncoming(hasSteps(value), from);
    for (const auto [part, vector] : enumerate(vectors.at(&phi))) {
      Value *incoming = wide(value, part);
      if (parting != nullptr && phi.getNumIncomingValues() == 1)
        incoming = emitLastValue(incoming, *parting, part);
      else if (parting != nullptr && from != parting->getParent())
        if (Value *skipping = phi.getIncomingValueForBlock(parting->getParent());
            !isa<UndefValue>(skipping) && skipping != value)
          incoming =
              builder.CreateSelect(goingOn.at(parting)[part], incoming, wide(skipping, part));
      cast<PHINode>(vector)->addIncoming(incoming, from);
    }
  }
  // Conditions are computed from the first lane's value, even where that is not used.
  for (Use &value : phi.incoming_values())
    if (isa<UndefValue>(value))
      value.set(Constant::getNullValue(phi.getType()));
}

void Widener::run() {
  // Widening splits blocks, so everything about the old ones is noted first.
  SmallVector<SmallVector<Instruction *>> contents;
  DenseMap<const Instruction *, const Loop *> repeating;
  SmallVector<std::pair<PHINode *, const BranchInst *>> phis;
  for (BasicBlock *block : variation.blocks()) {
    branches[block] = block->getTerminator();
    contents.emplace_back();
    for (Instruction &instruction : *block) {
      if (variation.isUniform(&instruction))
        continue;
      contents.back().push_back(&instruction);
      if (!isa<FPMathOperator>(instruction))
        instruction.dropPoisonGeneratingAnnotations();
      if (auto *phi = dyn_cast<PHINode>(&instruction))
        phis.emplace_back(phi, variation.divergenceEndingAt(block));
    }
    if (const BranchInst *branch = variation.divergenceEndingAt(block);
        branch != nullptr && block->hasNPredecessors(2) && skipsLittle(*branch, variation))
      alwaysTaken.insert(branch);
  }
  for (const Loop *loop : variation.loops.getLoopsInPreorder())
    if (variation.diverges(loop->getLoopLatch())) {
      divergentLoops.insert(loop);
      repeating[loop->getLoopLatch()->getTerminator()] = loop;
    }

  for (const auto [block, instructions] : zip(variation.blocks(), contents)) {
    enterBlock(*block);
    masks[block] = mask;
    for (Instruction *instruction : instructions)
      if (auto *phi = dyn_cast<PHINode>(instruction))
        startPhi(*phi);
      else if (auto *branch = dyn_cast<BranchInst>(instruction))
        widenBranch(*branch, repeating.lookup(branch));
      else if (instruction != gang.lane)
        widenInstruction(*instruction);
  }
  SmallVector<WeakVH> conditions;
  for (const auto &[phi, parting] : phis) {
    finishPhi(*phi, parting);
    conditions.push_back(stepConditions.lookup(phi));
  }

  for (const SmallVector<Instruction *> &instructions : contents)
    for (Instruction *old : instructions)
      if (!old->isTerminator() && !variation.stepOf(old))
        replaceInstruction(old, old->use_empty() ? nullptr : PoisonValue::get(old->getType()));
  // Most loops keep the steps that they start with.
  for (Value *condition : conditions)
    if (auto *phi = cast_or_null<PHINode>(condition))
      if (Value *same = simplifyInstruction(phi, {phi->getDataLayout()}))
        replaceAndRecursivelySimplify(phi, same);
  addQuickAccesses(accesses);
}

void widen(Gang &gang, const Variation &variation) { Widener(gang, variation).run(); }

} // namespace ompspirv
