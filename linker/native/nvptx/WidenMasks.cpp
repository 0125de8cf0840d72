// A shuffle or a barrier among some lanes of a warp costs several instructions more than one among
// all, and makes the teams of a warp take turns. Where all teams come to each such operation
// together, or else have ended, they can as well wait for each other: ended lanes are never waited
// for.
#include "native/nvptx/Nvptx.h"
#include "support/Calls.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

namespace ompspirv {
namespace {

using namespace Intrinsic;

ID intrinsicOf(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call != nullptr ? call->getIntrinsicID() : not_intrinsic;
}

bool canBeWidened(const Instruction &instruction) {
  return is_contained({nvvm_shfl_sync_bfly_i32, nvvm_bar_warp_sync}, intrinsicOf(instruction));
}

bool waits(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return canBeWidened(instruction) ||
         is_contained(
             {nvvm_barrier_cta_sync_aligned_all, nvvm_shfl_sync_idx_i32, nvvm_vote_ballot_sync},
             intrinsicOf(instruction)) ||
         (call != nullptr && !isa<IntrinsicInst>(call) && call->isConvergent());
}

/// Finds what may differ between the lanes of a warp, among those that will wait again.
class Divergence {
public:
  explicit Divergence(Function &kernel) : tree(kernel) {
    for (BasicBlock &block : kernel)
      if (any_of(block, waits))
        for ([[maybe_unused]] BasicBlock *before : inverse_depth_first_ext(&block, leadsToWait)) {
        }
    for (bool hasGrown = true; std::exchange(hasGrown, false);)
      for (Instruction &instruction : instructions(kernel))
        if (!values.contains(&instruction) && differs(instruction)) {
          values.insert(&instruction);
          if (instruction.isTerminator())
            split(*instruction.getParent());
          hasGrown = true;
        }
  }

  /// The blocks that only some of those lanes may run.
  DenseSet<const BasicBlock *> partial;

private:
  [[nodiscard]] bool differs(const Instruction &instruction) const {
    const auto isPartial = [this](const BasicBlock *block) { return partial.contains(block); };
    if (instruction.mayReadOrWriteMemory() || isa<AllocaInst>(instruction) ||
        intrinsicOf(instruction) == nvvm_read_ptx_sreg_tid_x ||
        (isa<PHINode>(instruction) && any_of(cast<PHINode>(instruction).blocks(), isPartial)))
      return true;
    // Lanes leave a partial loop with the values of different rounds.
    return any_of(instruction.operand_values(), [&](const Value *operand) {
      const auto *source = dyn_cast<Instruction>(operand);
      return source != nullptr && (values.contains(source) || isPartial(source->getParent()));
    });
  }

  /// Lanes part at the block's end, and are together again at its post-dominator.
  void split(BasicBlock &block) {
    if (count_if(successors(&block),
                 [this](BasicBlock *next) { return leadsToWait.contains(next); }) < 2)
      return;
    df_iterator_default_set<BasicBlock *> seen;
    if (const DomTreeNode *join = tree.getNode(&block)->getIDom();
        join != nullptr && join->getBlock() != nullptr)
      seen.insert(join->getBlock());
    for (BasicBlock *next : successors(&block))
      for (BasicBlock *between : depth_first_ext(next, seen))
        partial.insert(between);
  }

  PostDominatorTree tree;
  df_iterator_default_set<BasicBlock *> leadsToWait;
  DenseSet<const Instruction *> values;
};

} // namespace

void widenMasks(Module &module) {
  for (Function &kernel : module) {
    if (kernel.getCallingConv() != CallingConv::PTX_Kernel ||
        none_of(instructions(kernel), canBeWidened))
      continue;
    const Divergence divergence(kernel);
    if (any_of(divergence.partial, [](const BasicBlock *block) { return any_of(*block, waits); }))
      continue;
    for (Instruction &instruction : instructions(kernel))
      if (canBeWidened(instruction))
        instruction.setOperand(0, Constant::getAllOnesValue(instruction.getOperand(0)->getType()));
  }
}

} // namespace ompspirv
