// A reduction gives each GPU thread many iterations, over which a group's sub-groups drift apart.
// If they update an array in place, and its rows do not start on a cache line, that costs a seventh
// of the memory's speed. A barrier every few iterations keeps neighbours on the same lines.
#include "ir/SubGroups.h"
#include "kernel/Unit.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace ompspirv {
namespace {

/// Loops that write only other arrays than they read lose a little by waiting.
bool updatesInPlace(const Loop &loop) {
  return any_of(loop.blocks(), [&loop](const BasicBlock *block) {
    return any_of(*block, [&loop](const Instruction &instruction) {
      const auto *store = dyn_cast<StoreInst>(&instruction);
      return store != nullptr &&
             !isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand())) &&
             any_of(store->getPointerOperand()->users(), [&loop](const User *user) {
               return isa<LoadInst>(user) && loop.contains(cast<LoadInst>(user));
             });
    });
  });
}

/// Null unless one loop runs all of a thread's iterations, and ends only after the last.
Loop *findWholeLoop(const LoopInfo &loops) {
  const SmallVector<Loop *> found = filter_to_vector(loops.getLoopsInPreorder(), [](Loop *loop) {
    return findOptionMDForLoop(loop, attribute::sharedOut) != nullptr;
  });
  if (found.size() != 1)
    return nullptr;
  Loop *loop = found.front();
  return loop->isOutermost() && loop->isLoopSimplifyForm() &&
                 loop->getExitingBlock() == loop->getLoopLatch() &&
                 isa<BranchInst>(loop->getLoopLatch()->getTerminator()) &&
                 findOptionMDForLoop(loop, "llvm.loop.peeled.count") == nullptr
             ? loop
             : nullptr;
}

/// How many iterations every thread has at least. None, if `num_threads` leaves some idle. None
/// without sub-groups either: PoCL gets a barrier wrong in a loop that threads leave at different
/// times.
Value *emitCommonCount(IRBuilderBase &builder, Function &region, Value *iterations) {
  Value *wanted = callsIn(region, primitive::regionSize).front()->getArgOperand(1);
  Value *size = emitCall(builder, primitive::teamSize);
  Value *threads = builder.CreateMul(emitField(builder, LaunchField::Teams),
                                     builder.CreateZExt(size, builder.getInt64Ty()));
  Value *allWork =
      builder.CreateOr(builder.CreateIsNull(wanted), builder.CreateICmpUGE(wanted, size));
  Value *hasSubGroups = emitHasSubGroups(builder);
  return builder.CreateSelect(builder.CreateAnd(allWork, hasSubGroups),
                              builder.CreateUDiv(iterations, threads), builder.getInt64(0));
}

/// Cuts the loop into rounds, with a barrier before each further round that every thread has.
void meetBetweenRounds(Loop &loop, uint32_t roundLength, Value *commonCount) {
  BasicBlock *before = loop.getLoopPreheader();
  BasicBlock *header = loop.getHeader();
  BasicBlock *latch = loop.getLoopLatch();
  BasicBlock *exit = loop.getExitBlock();
  auto *branch = cast<BranchInst>(latch->getTerminator());
  const auto createBlock = [&] {
    return BasicBlock::Create(header->getContext(), "", header->getParent(), exit);
  };
  BasicBlock *round = SplitBlock(before, before->getTerminator());
  BasicBlock *pause = createBlock();
  BasicBlock *goOn = createBlock();
  BasicBlock *meet = createBlock();
  BasicBlock *again = createBlock();

  IRBuilder<> builder(&round->front());
  for (PHINode &phi : header->phis()) {
    PHINode *atRound = builder.CreatePHI(phi.getType(), 2);
    atRound->addIncoming(phi.getIncomingValueForBlock(round), before);
    atRound->addIncoming(phi.getIncomingValueForBlock(latch), again);
    phi.setIncomingValueForBlock(round, atRound);
  }
  PHINode *done = builder.CreatePHI(builder.getInt64Ty(), 2);
  builder.SetInsertPoint(header->begin());
  PHINode *step = builder.CreatePHI(builder.getInt32Ty(), 2);

  builder.SetInsertPoint(branch);
  Value *isLast = branch->getSuccessor(0) == exit ? branch->getCondition()
                                                  : builder.CreateNot(branch->getCondition());
  Value *nextStep = builder.CreateNUWAdd(step, builder.getInt32(1));
  step->addIncoming(builder.getInt32(0), round);
  step->addIncoming(nextStep, latch);
  branch->setCondition(
      builder.CreateOr(isLast, builder.CreateICmpEQ(nextStep, builder.getInt32(roundLength))));
  branch->setSuccessor(0, pause);
  branch->setSuccessor(1, header);

  builder.SetInsertPoint(pause);
  builder.CreateCondBr(isLast, exit, goOn);
  exit->replacePhiUsesWith(latch, pause);
  builder.SetInsertPoint(goOn);
  Value *doneNow = builder.CreateNUWAdd(done, builder.getInt64(roundLength));
  done->addIncoming(builder.getInt64(0), before);
  done->addIncoming(doneNow, again);
  builder.CreateCondBr(builder.CreateICmpULT(doneNow, commonCount), meet, again);
  builder.SetInsertPoint(meet);
  // This gives the kernel a variant with sub-groups, which only drivers of real GPUs take.
  emitCall(builder, primitive::laneBarrier, {builder.getInt32(~0U)});
  emitCall(builder, primitive::barrier);
  builder.CreateBr(again);
  builder.SetInsertPoint(again);
  builder.CreateBr(round);
}

} // namespace

void keepThreadsInStep(Unit &unit) {
  const SmallVector<CallInst *> forks = unit.forks();
  if (!unit.threadsRunLong || !unit.reads(LaunchField::ReductionCounters) || forks.size() != 1 ||
      unit.plan.regions.front().strategy != &strategy::sharedLoop)
    return;
  Function &region = *forks.front()->getCalledFunction();
  const SmallVector<CallInst *> sizes = callsIn(region, primitive::loopSize);
  if (!region.hasFnAttribute(attribute::combined) || region.hasFnAttribute(attribute::mayStop) ||
      sizes.size() != 1)
    return;
  unit.run("function(loop-simplify)");
  const DominatorTree tree(region);
  const LoopInfo loops(tree);
  Loop *loop = findWholeLoop(loops);
  if (loop == nullptr || !updatesInPlace(*loop) ||
      !tree.dominates(sizes.front(), loop->getHeader()))
    return;
  // Only short loops overlap their iterations, and only those are limited by memory.
  const std::optional<int> overlap = getOptionalIntLoopAttribute(loop, attribute::overlapped);
  if (!overlap)
    return;
  IRBuilder<> builder(loop->getLoopPreheader()->getTerminator());
  meetBetweenRounds(*loop, *overlap,
                    emitCommonCount(builder, region, sizes.front()->getArgOperand(0)));
}

} // namespace ompspirv
