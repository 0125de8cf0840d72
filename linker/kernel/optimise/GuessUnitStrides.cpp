// A Fortran array that comes with a descriptor has a stride in bytes that is known only at run
// time, so vectors would have to be loaded lane by lane. Nearly always the elements are neighbours.
// In the CPU shape, a loop gets a second copy for that case.
#include "kernel/Unit.h"
#include "support/Loops.h"

#include <llvm/Transforms/Utils/LoopUtils.h>

namespace ompspirv {
namespace {

/// Each stride, with the size of the elements that it steps over.
using Guesses = MapVector<Value *, uint64_t>;

/// Looks for `index * stride` among the terms of an address that count bytes.
void findStrides(const Loop &loop, Value *term, uint64_t elementBytes, Guesses &guesses) {
  auto *operation = dyn_cast<Instruction>(term);
  if (operation == nullptr || !loop.contains(operation))
    return;
  const auto *address = dyn_cast<GetElementPtrInst>(operation);
  const bool isSum = operation->getOpcode() == Instruction::Add ||
                     (address != nullptr && address->getSourceElementType()->isIntegerTy(8));
  for (Value *operand : operation->operand_values())
    if (isSum)
      findStrides(loop, operand, elementBytes, guesses);
    else if (operation->getOpcode() == Instruction::Mul && !isa<Constant>(operand) &&
             loop.isLoopInvariant(operand))
      guesses.try_emplace(operand, elementBytes);
}

Guesses guessStrides(const Loop &loop) {
  Guesses guesses;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &access : *block)
      if (Value *address = getLoadStorePointerOperand(&access))
        // LLVM makes this guess itself for single bytes.
        if (const uint64_t bytes =
                access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
            bytes > 1)
          findStrides(loop, address, bytes, guesses);
  return guesses;
}

/// The loop keeps the guessed strides, and its copy any others.
bool splitByGuess(Loop &loop, const Guesses &guesses, DominatorTree &tree, LoopInfo &loops) {
  Loop *general = addFallback(loop, tree, loops, [&](IRBuilderBase &builder) {
    SmallVector<Value *> holds;
    for (const auto &[stride, bytes] : guesses) {
      Constant *guess = ConstantInt::get(stride->getType(), bytes);
      stride->replaceUsesWithIf(guess, [&loop](const Use &use) {
        return loop.contains(cast<Instruction>(use.getUser()));
      });
      holds.push_back(builder.CreateICmpEQ(builder.CreateFreeze(stride), guess));
    }
    return builder.CreateAnd(holds);
  });
  // Its vectors would cost the driver's compiler more than they gain.
  if (general != nullptr)
    addStringMetadataToLoop(general, "llvm.loop.isvectorized", 1);
  return general != nullptr;
}

} // namespace

void guessUnitStrides(Unit &unit) {
  bool hasGuessed = false;
  for (Function &function : *unit.module) {
    if (unit.isGpu() || function.isDeclaration())
      continue;
    DominatorTree tree(function);
    LoopInfo loops(tree);
    for (Loop *loop : loops.getLoopsInPreorder()) {
      const Guesses guesses = loop->isInnermost() ? guessStrides(*loop) : Guesses();
      hasGuessed |= !guesses.empty() && splitByGuess(*loop, guesses, tree, loops);
    }
  }
  if (hasGuessed)
    unit.run("function(instcombine<no-verify-fixpoint>)");
}

} // namespace ompspirv
