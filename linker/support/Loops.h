#pragma once

#include "support/Llvm.h"

#include <llvm/Analysis/LoopInfo.h>

namespace ompspirv {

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

/// Gives an innermost loop a copy, which runs in its place unless the condition holds. Null, and no
/// condition, if the loop's form does not allow that.
Loop *addFallback(Loop &loop, DominatorTree &tree, LoopInfo &loops,
                  function_ref<Value *(IRBuilderBase &)> emitCondition);

} // namespace ompspirv
