// Clang tells LLVM that the iterations of some loops touch no memory in common, and the vectoriser
// believes it without looking. That holds only for what a `simd` loop shares with the code round
// it. All iterations keep their locals in the same place, and a thread runs its part of any other
// loop in order, as the program may know.
#include "kernel/Unit.h"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace ompspirv {
namespace {

/// The locals of `function`'s callers were declared outside its loops, so they do not count.
void unmarkAccessesToLocals(Function &function, bool usesStack) {
  const bool letsLocalsOut = any_of(localsOf(function), [](const AllocaInst *local) {
    return PointerMayBeCaptured(local, /*ReturnCaptures=*/true, UINT_MAX);
  });
  const auto mayBeLocal = [&](const Value *object) {
    return isa<AllocaInst>(object) ||
           ((letsLocalsOut || usesStack) && !isa<Argument, GlobalVariable>(object));
  };
  for (Instruction &access : instructions(function)) {
    if (!access.hasMetadata(LLVMContext::MD_access_group))
      continue;
    // A call would pass the mark on to the callee's locals, once it is inlined.
    SmallVector<const Value *> objects;
    if (const Value *address = getLoadStorePointerOperand(&access))
      getUnderlyingObjects(address, objects, nullptr, /*MaxLookup=*/0);
    if (objects.empty() || any_of(objects, mayBeLocal))
      access.setMetadata(LLVMContext::MD_access_group, nullptr);
  }
}

void unmarkLoopsWithoutSimd(Function &function) {
  const DominatorTree tree(function);
  for (const LoopInfo loops(tree); Loop *loop : loops.getLoopsInPreorder())
    if (findOptionMDForLoop(loop, attribute::parallelAccesses) != nullptr &&
        !getBooleanLoopAttribute(loop, "llvm.loop.vectorize.enable"))
      loop->setLoopID(makePostTransformationMetadata(function.getContext(), loop->getLoopID(),
                                                     {attribute::parallelAccesses}, {}));
}

} // namespace

void doubtParallelLoops(Unit &unit) {
  const bool usesStack = unit.reads(LaunchField::Stacks);
  for (Function &function : *unit.module)
    if (!function.isDeclaration()) {
      unmarkAccessesToLocals(function, usesStack);
      unmarkLoopsWithoutSimd(function);
    }
}

} // namespace ompspirv
