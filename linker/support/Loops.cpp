#include "support/Loops.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace ompspirv {

std::optional<uint64_t> LoopAnalyses::strideOf(Instruction &access) {
  const Loop *loop = loops.getLoopFor(access.getParent());
  const SCEV *address = evolution.getSCEV(getLoadStorePointerOperand(&access));
  if (loop == nullptr || evolution.isLoopInvariant(address, loop))
    return 0;
  const auto *walk = dyn_cast<SCEVAddRecExpr>(address);
  const auto *step =
      walk != nullptr ? dyn_cast<SCEVConstant>(walk->getStepRecurrence(evolution)) : nullptr;
  if (step == nullptr)
    return std::nullopt;
  return step->getAPInt().abs().getLimitedValue() /
         std::max<uint64_t>(access.getDataLayout().getTypeAllocSize(getLoadStoreType(&access)), 1);
}

SmallVector<const Instruction *> findSources(ArrayRef<const Value *> values, const Loop &loop) {
  SetVector<const Instruction *> sources;
  const auto add = [&](const Value *value) {
    if (!loop.isLoopInvariant(value))
      sources.insert(cast<Instruction>(value));
  };
  for_each(values, add);
  for (size_t next = 0; next < sources.size();)
    for_each(sources[next++]->operand_values(), add);
  return SmallVector<const Instruction *>(sources.getArrayRef());
}

Loop *addFallback(Loop &loop, DominatorTree &tree, LoopInfo &loops,
                  function_ref<Value *(IRBuilderBase &)> emitCondition) {
  if (loop.getExitingBlock() == nullptr || loop.getExitBlock() == nullptr)
    return nullptr;
  simplifyLoop(&loop, &tree, &loops, nullptr, nullptr, nullptr, /*PreserveLCSSA=*/false);
  if (!loop.isLoopSimplifyForm() || !loop.isSafeToClone())
    return nullptr;
  formLCSSA(loop, tree, &loops, nullptr);
  BasicBlock *test = loop.getLoopPreheader();
  BasicBlock *start = SplitBlock(test, test->getTerminator(), &tree, &loops);
  ValueToValueMapTy copies;
  SmallVector<BasicBlock *> blocks;
  Loop *fallback = cloneLoopWithPreheader(start, test, &loop, copies, "", &loops, &tree, blocks);
  remapInstructionsInBlocks(blocks, copies);
  BasicBlock *exiting = loop.getExitingBlock();
  for (PHINode &result : loop.getExitBlock()->phis()) {
    Value *own = result.getIncomingValueForBlock(exiting);
    result.addIncoming(copies.count(own) != 0 ? static_cast<Value *>(copies[own]) : own,
                       cast<BasicBlock>(copies[exiting]));
  }

  test->getTerminator()->eraseFromParent();
  IRBuilder<> builder(test);
  builder.CreateCondBr(emitCondition(builder), start, cast<BasicBlock>(copies[start]));
  tree.recalculate(*test->getParent());
  return fallback;
}

void keepPlain(Loop &loop) {
  loop.setLoopID(nullptr);
  addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", 1);
}

} // namespace ompspirv
