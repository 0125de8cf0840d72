// In a bare kernel, threads past the end of the data often return while the others go on to a
// barrier. OpenCL forbids that, so where it can happen the region is made resumable. A CPU needs
// nothing, and nor does a device with warps, as long as the thread really ends there.
#include "kernel/analysis/Divergence.h"
#include "kernel/analysis/Sharing.h"
#include "kernel/memory/Memory.h"

#include <llvm/Analysis/PostDominators.h>

namespace ompspirv {
namespace {

/// One that lies between a divergent branch and the block where its paths meet again.
CallInst *findUnevenBarrier(Function &region) {
  const SmallVector<CallInst *> barriers = callsIn(region, primitive::barrier);
  if (barriers.empty())
    return nullptr;
  const PostDominatorTree joins(region);
  BlockSet uneven;
  for (const BasicBlock *branch : findDivergentBranches(region))
    uneven.insert_range(blocksOnPaths(branch, joins.getNode(branch)->getIDom()->getBlock()));
  const auto *found =
      find_if(barriers, [&](const CallInst *each) { return uneven.contains(each->getParent()); });
  return found != barriers.end() ? *found : nullptr;
}

/// A kernel with scratch memory has few groups, whose threads go on to the next team.
bool mayLoopOverTeams(const Unit &unit) {
  DenseMap<uint64_t, uint64_t> teamVariables;
  for (const CallInst *call : callsTo(*unit.module, primitive::teamVariable))
    teamVariables[constantArgument(call, 0)] =
        alignTo(constantArgument(call, 1) +
                    (constantArgument(call, 2) > 16 ? constantArgument(call, 2) : 0),
                16);
  const SetVector<AllocaInst *> shared = findSharedLocals(unit);
  return unit.needsFewGroups() || !shared.empty() || !findLargeLocals(unit, shared).empty() ||
         sum_of(make_second_range(teamVariables)) > localMemoryBudget;
}

} // namespace

void allowEarlyLeavers(Unit &unit) {
  if (!unit.source.description.bare || !unit.isGpu())
    return;
  for (CallInst *fork : unit.forks())
    if (CallInst *barrier = findUnevenBarrier(*fork->getCalledFunction());
        barrier != nullptr && (!unit.hasWarps() || mayLoopOverTeams(unit))) {
      IRBuilder<> builder(barrier);
      emitCall(builder, primitive::partWays);
    }
}

} // namespace ompspirv
