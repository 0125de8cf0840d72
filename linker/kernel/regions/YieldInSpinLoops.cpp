// A thread that spins until another sets a flag would hang where threads run in lock step or one
// after another. Each loop that could be doing so yields on its way round.
#include "ir/Polls.h"
#include "kernel/Unit.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

namespace ompspirv {
namespace {

/// Whether a value depends only on the loop's own counters, and not on what it reads from memory.
bool followsFromCounters(const Value *value, const Loop &loop, DenseSet<const Value *> &seen) {
  const auto *instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr || !loop.contains(instruction) || !seen.insert(value).second)
    return true;
  if (instruction->mayReadOrWriteMemory() ||
      (isa<PHINode>(instruction) && instruction->getParent() != loop.getHeader()))
    return false;
  return all_of(instruction->operand_values(),
                [&](const Value *operand) { return followsFromCounters(operand, loop, seen); });
}

/// Whether the loop ends after some number of rounds, whatever other threads do.
bool isCounted(const Loop &loop, const DominatorTree &tree) {
  SmallVector<Loop::Edge> exits;
  loop.getExitEdges(exits);
  // A failed assertion is not what a loop waits for.
  erase_if(exits,
           [](Loop::Edge exit) { return isa<UnreachableInst>(exit.second->getTerminator()); });
  const BasicBlock *latch = loop.getLoopLatch();
  DenseSet<const Value *> seen;
  return latch != nullptr && !exits.empty() && all_of(exits, [&](Loop::Edge exit) {
           return tree.dominates(exit.first, latch) &&
                  followsFromCounters(exit.first->getTerminator(), loop, seen);
         });
}

} // namespace

void yieldInSpinLoops(Unit &unit) {
  FunctionSet polling;
  for (Function &function : *unit.module)
    if (any_of(instructions(function), isPoll))
      polling.insert(&function);
  if (polling.empty())
    return;
  polling =
      withCallers(polling, [&unit](const Function &function) { return unit.isRoot(function); });
  // LLVM finds only loops with one entry, so give every loop that form.
  unit.run("function(lower-switch,fix-irreducible,loop-simplify)");

  const auto polls = [&](const Instruction &instruction) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    return isPoll(instruction) || (call != nullptr && polling.contains(call->getCalledFunction()) &&
                                   !call->hasFnAttr(attribute::region));
  };
  for (Function *function : polling) {
    const DominatorTree tree(*function);
    const LoopInfo loops(tree);
    for (const Loop *loop : loops.getLoopsInPreorder()) {
      if (none_of(loop->blocks(), [&](BasicBlock *block) { return any_of(*block, polls); }) ||
          isCounted(*loop, tree))
        continue;
      SmallVector<BasicBlock *> latches;
      loop->getLoopLatches(latches);
      for (BasicBlock *latch : latches) {
        IRBuilder<> builder(latch->getTerminator());
        emitCall(builder, primitive::yield);
      }
    }
  }
  inlineWaits(unit);
}

} // namespace ompspirv
