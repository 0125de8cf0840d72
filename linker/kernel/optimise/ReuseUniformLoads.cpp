// Between two barriers, no thread may write what all of them read: that would be a race. So a load
// that every thread makes from one address, a table of coefficients say, need not be repeated after
// a store, whatever the two pointers alias.
#include "kernel/Unit.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/PostDominators.h>

#include <map>

namespace ompspirv {
namespace {

/// Threads that order themselves by more than barriers can read at different times.
bool meetsOnlyAtBarriers(Function &region) {
  return none_of(instructions(region), [](const Instruction &each) {
    return each.isAtomic() || each.isVolatile() ||
           (isa<CallInst>(each) && each.mayReadOrWriteMemory() && !isa<IntrinsicInst>(each) &&
            !is_contained({primitive::barrier, primitive::regionSize, primitive::loopSize},
                          calleeName(&each)));
  });
}

void reuseLoadsIn(BasicBlock &block) {
  std::map<std::tuple<const Value *, int64_t, const Type *>, LoadInst *> earlier;
  for (Instruction &instruction : make_early_inc_range(block)) {
    if (calleeName(&instruction) == primitive::barrier)
      earlier.clear();
    auto *load = dyn_cast<LoadInst>(&instruction);
    if (load == nullptr)
      continue;
    int64_t offset = 0;
    const Value *base =
        GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, block.getDataLayout());
    if (const auto *cast = dyn_cast<IntToPtrInst>(base))
      base = cast->getOperand(0);
    if (!isa<Argument, GlobalVariable>(base))
      continue;
    if (const auto [first, isNew] = earlier.try_emplace({base, offset, load->getType()}, load);
        !isNew)
      replaceInstruction(load, first->second);
  }
}

} // namespace

void reuseUniformLoads(Unit &unit) {
  for (CallInst *fork : unit.forks()) {
    Function &region = *fork->getCalledFunction();
    if (unit.mayHaveOneThread(fork) || !region.hasOneUse() || !meetsOnlyAtBarriers(region))
      continue;
    // All threads run such a block exactly once, and so between the same two barriers.
    const PostDominatorTree tree(region);
    for (BasicBlock &block : region)
      if (tree.dominates(&block, &region.getEntryBlock()) &&
          none_of(successors(&block),
                  [&](BasicBlock *next) { return isPotentiallyReachable(next, &block); }))
        reuseLoadsIn(block);
  }
}

} // namespace ompspirv
