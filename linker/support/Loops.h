#pragma once

#include "support/Llvm.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>

namespace ompspirv {

struct LoopAnalyses {
  explicit LoopAnalyses(Function &function)
      : noLibrary(function.getParent()->getTargetTriple()), library(noLibrary),
        assumptions(function), tree(function), loops(tree),
        evolution(function, library, assumptions, tree, loops) {}

  /// How many of its elements a load or store moves on in each iteration of the innermost loop
  /// round it, in either direction. Nothing unless that is a constant.
  std::optional<uint64_t> strideOf(Instruction &access);

  TargetLibraryInfoImpl noLibrary;
  TargetLibraryInfo library;
  AssumptionCache assumptions;
  DominatorTree tree;
  LoopInfo loops;
  ScalarEvolution evolution;
};

/// Outer loops come before those inside them. `visit` must not add or remove blocks.
inline void forEachLoop(Module &module, function_ref<void(Loop &)> visit) {
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    const DominatorTree tree(function);
    for (const LoopInfo loops(tree); Loop *loop : loops.getLoopsInPreorder())
      visit(*loop);
  }
}

/// The loop's instructions from which these values are computed, in this iteration or an earlier
/// one.
SmallVector<const Instruction *> findSources(ArrayRef<const Value *> values, const Loop &loop);

/// Gives an innermost loop a copy, which runs in its place unless the condition holds. Null, and no
/// condition, if the loop's form does not allow that.
Loop *addFallback(Loop &loop, DominatorTree &tree, LoopInfo &loops,
                  function_ref<Value *(IRBuilderBase &)> emitCondition);

/// For a loop that seldom runs: it loses its hints, and takes no registers by being unrolled.
void keepPlain(Loop &loop);

} // namespace ompspirv
