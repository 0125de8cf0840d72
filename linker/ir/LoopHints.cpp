#include "ir/LoopHints.h"

#include "ir/Builtins.h"
#include "support/Calls.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace ompspirv {
namespace {

/// Takes how many copies of the body there should be.
constexpr StringLiteral hintName = "omp_spirv_unroll";
constexpr const char *unrollCount = "llvm.loop.unroll.count";

std::optional<int> copiesFor(const Loop &loop) {
  // A loop whose iterations overlap already, and its remainder, would only get longer.
  if (getBooleanLoopAttribute(&loop, "llvm.loop.unroll.disable") ||
      getBooleanLoopAttribute(&loop, "llvm.loop.isvectorized"))
    return 1;
  return getOptionalIntLoopAttribute(&loop, unrollCount);
}

} // namespace

void writeLoopHints(Module &module) {
  IRBuilder<> builder(module.getContext());
  Function *hint = nullptr;
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    const DominatorTree tree(function);
    for (const LoopInfo loops(tree); const Loop *loop : loops.getLoopsInPreorder()) {
      const std::optional<int> copies = copiesFor(*loop);
      if (!copies)
        continue;
      if (hint == nullptr) {
        hint = createFunction(module, hintName, builder.getVoidTy(), builder.getInt32Ty());
        ReturnInst::Create(module.getContext(), &hint->getEntryBlock());
      }
      builder.SetInsertPoint(loop->getHeader()->getFirstInsertionPt());
      emitCall(builder, hint, builder.getInt32(*copies));
    }
  }
}

void readLoopHints(Module &module) {
  const std::string name = (helperPrefix + hintName).str();
  for (Function *function : directCallers(module, {name})) {
    const DominatorTree tree(*function);
    const LoopInfo loops(tree);
    for (CallInst *hint : callsIn(*function, name)) {
      if (Loop *loop = loops.getLoopFor(hint->getParent()))
        addStringMetadataToLoop(loop, unrollCount, constantArgument(hint, 0));
      hint->eraseFromParent();
    }
  }
}

} // namespace ompspirv
