// `teams distribute` round parallel loops, where the program cannot tell how many teams and threads
// it has. The kernel picks a team's size when it starts, from the lengths of the loops: a few lanes
// of a sub-group for short rows, and the whole group for long or few ones.
#include "kernel/analysis/LoopSizes.h"
#include "kernel/analysis/Sharing.h"
#include "kernel/analysis/Strides.h"
#include "kernel/regions/Lanes.h"
#include "kernel/regions/Threads.h"

#include <bit>

namespace ompspirv {
namespace {

/// For all the teams of a group. More would leave room for fewer groups at a time.
constexpr uint64_t teamMemoryBudget = 8 << 10;

Objection object(Unit &unit) {
  if (unit.forks().empty())
    return "";
  if (!unit.source.teamsAreAnonymous)
    return unit.source.whyTeamsMatter;
  for (const CallInst *fork : unit.forks())
    if (Objection objection = objectToUnevenWaits(unit, *fork))
      return objection;
  const Objection objection = objectToPacking(unit);
  return objection ? objection : objectToRepeating(unit, *unit.entry);
}

/// Whether neighbouring threads are closer in memory than neighbouring teams.
bool walksThroughMemory(const CallInst *fork) {
  const DominatorTree tree(*fork->getCalledFunction());
  const LoopInfo loops(tree);
  const bool isCollapsed = !callsIn(*fork->getCalledFunction(), primitive::loopIndex).empty();
  return any_of(loops, [&](const Loop *loop) {
    return (isCollapsed ? 0 : AccessPattern(*loop, loops, stepOfThreads).scattered) <
           AccessPattern(*loop, loops, stepOfTeams, fork).scattered;
  });
}

bool writesMemory(const CallInst &fork) {
  const DominatorTree tree(*fork.getCalledFunction());
  const LoopInfo loops(tree);
  return any_of(instructionsOf<StoreInst>(*fork.getCalledFunction()), [&](const StoreInst *store) {
    return loops.getLoopFor(store->getParent()) != nullptr;
  });
}

/// Of the longest loop. 0 if that is not known.
Value *emitLongest(IRBuilderBase &builder, ArrayRef<CallInst *> forks) {
  Value *longest = builder.getInt64(0);
  for (const CallInst *fork : forks) {
    Value *size = emitLoopSizeEstimate(builder, *fork->getCalledFunction(), fork);
    if (size == nullptr)
      return builder.getInt64(0);
    longest = builder.CreateBinaryIntrinsic(Intrinsic::umax, longest, size);
  }
  return longest;
}

void prepare(Unit &unit) {
  const SmallVector<CallInst *> forks = unit.forks();
  const SetVector<AllocaInst *> shared = findSharedLocals(unit);
  uint64_t bytes = 1;
  for (const AllocaInst *local : shared)
    bytes += sizeOf(*local);
  unit.plan.mostTeamsInGroup =
      std::bit_floor(std::clamp<uint64_t>(teamMemoryBudget / bytes, 1, usualTeamThreads));

  // Threads fold a large record through memory and the group's barrier, which one team must own.
  if (any_of(callsTo(*unit.module, primitive::exchangeSlot), [](const CallInst *slot) {
        return constantArgument(slot, 0) > mostShuffledBytes &&
               !slot->getFunction()->hasExternalLinkage();
      }))
    unit.plan.mostTeamsInGroup = 1;
  const RowUse use = none_of(forks, walksThroughMemory)                 ? RowUse::AcrossTeams
                     : forks.size() > 1 || writesMemory(*forks.front()) ? RowUse::Heavy
                                                                        : RowUse::ReadOnce;

  IRBuilder<> builder(&isolateEntry(*unit.entry)->front());
  Value *lanes =
      emitLaneService(unit, builder, service::chooseLanes,
                      {emitLongest(builder, forks), builder.getInt32(static_cast<uint32_t>(use)),
                       builder.getInt32(unit.plan.mostTeamsInGroup), builder.getTrue()});
  if (use == RowUse::Heavy)
    unit.plan.usualLanes = {maxLanes, usualTeamThreads};
  else if (use == RowUse::AcrossTeams)
    unit.plan.usualLanes = {1};
  packTeams(unit, builder, lanes, TeamLayout::FewLanesOrGroup, /*obeysOneTeam=*/true);
  for (AllocaInst *local : shared)
    replaceInstruction(local,
                       allocateForPackedTeam(unit, builder, sizeOf(*local), local->getAlign()));
}

} // namespace

const TeamStrategy strategy::teamOfLanes{
    .shape = Shape::Gpu,
    .words = "each team gets as many GPU threads as suit its loops",
    .object = object,
    .prepare = prepare,
    .carryOut = [](Unit &unit) { guardSerialPart(unit, service::waitForTeam); }};

const RegionStrategy strategy::loopOnLanes{
    Shape::Gpu, "a loop whose iterations go to the team's GPU threads",
    [](const Unit &unit, CallInst &) {
      return unit.plan.teams.strategy == &teamOfLanes ? Objection() : "";
    },
    [](Unit &unit, IRBuilderBase &builder, CallInst &fork) {
      Value *lanes = unit.plan.lanes;
      unit.plan.threadLimits.push_back(ForkSize(&fork).wanted);
      runThread(builder, fork,
                {emitLane(builder, lanes), lanes, emitCall(builder, primitive::subGroupSize)});
    }};

} // namespace ompspirv
