// A flat loop whose every iteration walks along a row in a `simd` loop. With a GPU thread for each
// row, neighbours would read far apart. So each iteration becomes a team of a few lanes, which
// share the `simd` loop and fold its reductions with shuffles.
#include "ir/SubGroups.h"
#include "kernel/analysis/LoopSizes.h"
#include "kernel/analysis/SimdLoops.h"
#include "kernel/regions/Lanes.h"
#include "kernel/regions/Threads.h"

#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace ompspirv {
namespace {

Objection object(Unit &unit) {
  const SmallVector<CallInst *> forks = unit.forks();
  const bool isCombined =
      unit.source.freeGeometry && forks.size() == 1 && !unit.mayHaveOneThread(forks.front());
  if (!isCombined && !(unit.source.teamsAreAnonymous && forks.empty()))
    return "";
  Function &function = isCombined ? *forks.front()->getCalledFunction() : *unit.entry;
  if (none_of(
          instructions(function),
          [](const Instruction &each) { return each.hasMetadata(LLVMContext::MD_access_group); }) ||
      SimdLoops(function).worthSharing().empty())
    return "";
  if (unit.reads(LaunchField::Messages))
    return "it may print or fail";
  const Objection objection = objectToPacking(unit);
  return objection ? objection : objectToRepeating(unit, function);
}

/// Each team gets one thread, so that the loop is shared among teams alone.
void dissolveRegion(Unit &unit, CallInst *fork) {
  Function &region = *fork->getCalledFunction();
  for (const auto &[name, value] :
       {std::pair{primitive::threadNumber, 0}, std::pair{primitive::teamSize, 1},
        std::pair{primitive::lanesInStep, 1}})
    for (CallInst *call : callsIn(region, name))
      replaceInstruction(call, ConstantInt::get(call->getType(), value));
  for (const StringRef name : {primitive::regionSize.name, primitive::barrier.name})
    for (CallInst *call : callsIn(region, name))
      call->eraseFromParent();
  for (CallInst *call : unit.readsOf(LaunchField::Threads))
    replaceInstruction(call, ConstantInt::get(call->getType(), 1));
  for (CallInst *slot : callsIn(region, primitive::exchangeSlot))
    replaceInstruction(slot,
                       createLocal(region, constantArgument(slot, 0), Align(scratchAlignment)));
  inlineCall(fork);
  unit.plan.regions.clear();
  unit.run("globaldce,function(sccp,simplifycfg,sroa<modify-cfg>,instcombine<no-verify-fixpoint>,"
           "simplifycfg)");
}

Value *emitFold(IRBuilderBase &builder, RecurKind kind, Value *left, Value *right) {
  if (RecurrenceDescriptor::isMinMaxRecurrenceKind(kind))
    return createMinMaxOp(builder, kind, left, right);
  return builder.CreateBinOp(
      static_cast<Instruction::BinaryOps>(RecurrenceDescriptor::getOpcode(kind)), left, right);
}

/// Pairs of lanes, then pairs of pairs, fold the same two values in the same order. So all lanes
/// end with the same bits.
void foldAcrossLanes(Unit &unit, PHINode &result, RecurKind kind) {
  BasicBlock *before = result.getParent();
  BasicBlock *after = before->splitBasicBlock(before->getFirstNonPHIIt());
  LLVMContext &context = result.getContext();
  BasicBlock *test = BasicBlock::Create(context, "fold.test", unit.entry, after);
  BasicBlock *round = BasicBlock::Create(context, "fold", unit.entry, after);
  before->getTerminator()->setSuccessor(0, test);

  IRBuilder<> builder(test);
  PHINode *value = builder.CreatePHI(result.getType(), 2);
  PHINode *distance = builder.CreatePHI(builder.getInt32Ty(), 2);
  result.replaceAllUsesWith(value);
  value->addIncoming(&result, before);
  distance->addIncoming(builder.getInt32(1), before);
  builder.CreateCondBr(builder.CreateICmpULT(distance, unit.plan.lanes), round, after);

  builder.SetInsertPoint(BranchInst::Create(test, round));
  Value *mask = emitLaneService(unit, builder, service::laneMask, unit.plan.lanes);
  Value *other = emitShuffle(builder, mask, value, distance);
  Value *isLower =
      builder.CreateIsNull(builder.CreateAnd(emitCall(builder, primitive::workItem), distance));
  const bool commutes = !RecurrenceDescriptor::isFPMinMaxRecurrenceKind(kind);
  value->addIncoming(commutes ? emitFold(builder, kind, value, other)
                              : emitFold(builder, kind, builder.CreateSelect(isLower, value, other),
                                         builder.CreateSelect(isLower, other, value)),
                     builder.GetInsertBlock());
  distance->addIncoming(builder.CreateShl(distance, 1), builder.GetInsertBlock());
}

/// The parts of a loop that need LLVM's analyses, which the first change to any loop outdates.
struct CountedLoop {
  CountedLoop(SimdLoops &analyses, const SimdLoop &simd)
      : simd(simd), before(simd.loop->getLoopPreheader()), header(simd.loop->getHeader()),
        backEdge(cast<BranchInst>(simd.loop->getLoopLatch()->getTerminator())),
        exit(simd.loop->getExitBlock()) {
    SCEVExpander expander(analyses.evolution, "simd");
    last = expander.expandCodeFor(analyses.evolution.getBackedgeTakenCount(simd.loop), nullptr,
                                  before->getTerminator());
    for (const auto &[phi, counter] : simd.counters)
      steps.push_back(expander.expandCodeFor(counter.getStep(), nullptr, before->getTerminator()));
    if (simd.loop->getLoopID() != nullptr)
      simd.loop->setLoopID(makePostTransformationMetadata(
          header->getContext(), simd.loop->getLoopID(), {"llvm.loop.vectorize."}, {}));
    if (const uint32_t count = overlapFor(simd.accesses); count > 1)
      addStringMetadataToLoop(simd.loop, attribute::overlapped, count);
  }

  const SimdLoop &simd;
  BasicBlock *before;
  BasicBlock *header;
  BranchInst *backEdge;
  BasicBlock *exit;
  Value *last; ///< The number of the last iteration.
  SmallVector<Value *> steps;
};

/// Lane `l` of `n` takes the iterations l, l + n, l + 2n and so on.
LaneLoop shareAmongLanes(Unit &unit, const CountedLoop &loop) {
  IRBuilder<> builder(loop.before->getTerminator());
  Type *type =
      loop.last->getType()->getIntegerBitWidth() > 32 ? loop.last->getType() : builder.getInt32Ty();
  Value *last = builder.CreateZExt(loop.last, type);
  Value *lanes = builder.CreateZExt(unit.plan.lanes, type);
  Value *lane = builder.CreateZExt(emitLane(builder, unit.plan.lanes), type);
  Value *lastRound = builder.CreateUDiv(builder.CreateSub(last, lane), lanes);

  const auto advance = [&](Value *counter, Value *step, Value *iterations) {
    Value *distance =
        builder.CreateMul(step, builder.CreateZExtOrTrunc(iterations, step->getType()));
    return counter->getType()->isPointerTy() ? builder.CreatePtrAdd(counter, distance)
                                             : builder.CreateAdd(counter, distance);
  };
  BasicBlock *latch = loop.backEdge->getParent();
  for (const auto [counter, step] : zip(make_first_range(loop.simd.counters), loop.steps)) {
    builder.SetInsertPoint(loop.before->getTerminator());
    counter->setIncomingValueForBlock(
        loop.before, advance(counter->getIncomingValueForBlock(loop.before), step, lane));
    builder.SetInsertPoint(loop.backEdge);
    counter->setIncomingValueForBlock(latch, advance(counter, step, lanes));
  }
  PHINode *round = PHINode::Create(type, 2, "round", loop.header->begin());
  builder.SetInsertPoint(loop.backEdge);
  round->addIncoming(ConstantInt::get(type, 0), loop.before);
  round->addIncoming(builder.CreateAdd(round, ConstantInt::get(type, 1)), latch);
  loop.backEdge->setCondition(builder.CreateICmpNE(round, lastRound));
  loop.backEdge->setSuccessor(0, loop.header);
  loop.backEdge->setSuccessor(1, loop.exit);

  builder.SetInsertPoint(loop.before->getTerminator());
  SmallVector<std::pair<PHINode *, RecurKind>> results;
  for (const auto &[phi, reduction] : loop.simd.reductions) {
    const RecurKind kind = reduction.getRecurrenceKind();
    Value *start = phi->getIncomingValueForBlock(loop.before);
    if (!RecurrenceDescriptor::isMinMaxRecurrenceKind(kind))
      start = builder.CreateSelect(builder.CreateIsNull(lane), start,
                                   getRecurrenceIdentity(kind, phi->getType(), {}));
    phi->setIncomingValueForBlock(loop.before, start);
    for (PHINode &result : loop.exit->phis())
      if (result.getIncomingValue(0) == reduction.getLoopExitInstr()) {
        result.addIncoming(start, loop.before);
        results.emplace_back(&result, kind);
      }
  }
  BranchInst *start = BranchInst::Create(loop.header, loop.exit, builder.CreateICmpULE(lane, last));
  ReplaceInstWithInst(loop.before->getTerminator(), start);
  for (const auto &[result, kind] : results)
    foldAcrossLanes(unit, *result, kind);
  return {start, loop.simd.accesses};
}

void prepare(Unit &unit) {
  const SmallVector<CallInst *> forks = unit.forks();
  if (!forks.empty())
    dissolveRegion(unit, forks.front());
  Instruction *first = &isolateEntry(*unit.entry)->front();
  SimdLoops analyses(*unit.entry);
  // Merging the region may have changed what held for it alone. One lane a team is always right.
  const auto found =
      objectToRepeating(unit, *unit.entry) ? SmallVector<SimdLoop, 1>() : analyses.worthSharing();
  SmallVector<CountedLoop, 1> loops;
  for (const SimdLoop &simd : found)
    loops.emplace_back(analyses, simd);

  IRBuilder<> builder(first);
  Value *lanes = builder.getInt32(1);
  unit.plan.mostTeamsInGroup = usualTeamThreads;
  if (!loops.empty()) {
    const RowUse use = loops.size() > 1 || any_of(found.front().accesses, IsaPred<StoreInst>)
                           ? RowUse::Heavy
                           : RowUse::ReadOnce;
    if (use == RowUse::Heavy)
      unit.plan.usualLanes = {maxLanes};
    Value *last = emitEstimate(builder, loops.front().last);
    lanes = emitLaneService(
        unit, builder, service::chooseLanes,
        {last != nullptr ? builder.CreateAdd(last, builder.getInt64(1)) : builder.getInt64(0),
         builder.getInt32(static_cast<uint32_t>(use)), builder.getInt32(usualTeamThreads),
         builder.getFalse()});
  }
  // The loops go first, while the blocks that they know are still whole.
  unit.plan.lanes = lanes;
  for (CountedLoop &loop : loops) {
    // The choice of lanes may have split the block before the loop.
    loop.before = *find_if(predecessors(loop.header), [&](const BasicBlock *each) {
      return each != loop.backEdge->getParent();
    });
    unit.plan.laneLoops.push_back(shareAmongLanes(unit, loop));
  }
  builder.SetInsertPoint(first);
  packTeams(unit, builder, lanes, loops.empty() ? TeamLayout::WorkItem : TeamLayout::FewLanes,
            /*obeysOneTeam=*/forks.empty());
}

void carryOut(Unit &unit) {
  if (!unit.plan.laneLoops.empty())
    guardSerialPart(unit, service::waitForLanes);
}

} // namespace

const TeamStrategy strategy::simdOnLanes{
    .shape = Shape::Gpu,
    .words = "each iteration gets a few GPU threads, which share its `simd` loops",
    .object = object,
    .prepare = prepare,
    .carryOut = carryOut};

} // namespace ompspirv
