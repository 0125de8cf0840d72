// A region without `teams` has one team, and so one core or one group. If all that it does is an
// anonymous loop, many teams can share that loop instead, and the program cannot tell.
#include "kernel/strategies/SpreadThreads.h"

#include "kernel/analysis/LoopSizes.h"
#include "kernel/analysis/Sharing.h"
#include "kernel/regions/Threads.h"

namespace ompspirv {
namespace {

Objection object(Unit &unit) {
  const SmallVector<CallInst *> forks = unit.forks();
  if (forks.size() != 1 || !forks.front()->hasFnAttr(attribute::spreads))
    return "";
  CallInst *fork = forks.front();
  if (Objection objection = objectToUnevenWaits(unit, *fork))
    return objection;
  // Every team runs the serial part, and none waits for another.
  const SerialAccesses accesses(unit, *unit.entry);
  const auto isAfter = [fork](const Instruction *other) { return mayFollow(other, fork); };
  if (isAfter(fork) || !accesses.writes.empty() ||
      (!accesses.reads.empty() && !unit.source.onlyForks) || any_of(accesses.reads, isAfter))
    return "code outside the parallel loop uses shared memory";
  if (!findLocalsOfRegions(unit).empty())
    return "the loop's threads share a variable of the target region";
  return std::nullopt;
}

/// The teams that the loop has no work for leave.
void idleSpareTeams(Unit &unit, Function &region) {
  SmallVector<CallInst *> counts = unit.readsOf(LaunchField::Teams);
  erase_if(counts, [&](const CallInst *count) { return count->getFunction() != &region; });
  counts.append(callsIn(region, primitive::groupCount));
  Value *workers = callsIn(region, primitive::regionSize).front()->getArgOperand(1);
  IRBuilder<> builder(&isolateEntry(region)->front());
  Value *size = emitLoopSizeEstimate(builder, region);
  Function *count = unit.extractor.import(service::usefulTeams);
  CallInst *call =
      emitCall(builder, count, {size != nullptr ? size : builder.getInt64(UINT32_MAX), workers});
  for (CallInst *old : counts)
    replaceInstruction(old, IRBuilder<>(old).CreateZExt(call, old->getType()));
  Value *isIdle = builder.CreateICmpUGE(emitCall(builder, primitive::teamNumber), call);
  ReplaceInstWithInst(
      SplitBlockAndInsertIfThen(isIdle, builder.GetInsertPoint(), /*Unreachable=*/true),
      ReturnInst::Create(region.getContext()));
  inlineCall(call);
}

} // namespace

void spreadLoops(Unit &unit) {
  unit.variant.teamLayout = TeamLayout::Spread;
  unit.variant.maxThreads = unit.isGpu() ? usualTeamThreads : 1;
  unit.variant.preferredThreads = 0;
  FunctionSet regions;
  for (const CallInst *fork : unit.forks())
    regions.insert(fork->getCalledFunction());
  for (Function *region : regions)
    idleSpareTeams(unit, *region);
}

const TeamStrategy strategy::spreadOverCores{.shape = Shape::Cpu,
                                             .words =
                                                 "the one team's loop is spread over all cores",
                                             .object = object,
                                             .prepare = spreadLoops};

const TeamStrategy strategy::spreadOverGroups{
    .shape = Shape::Gpu,
    .words = "the one team's loop is spread over the whole GPU",
    .object = object,
    .prepare = spreadLoops};

} // namespace ompspirv
