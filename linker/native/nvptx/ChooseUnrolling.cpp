// NVIDIA's assembler unrolls a loop four times, in fewer registers than LLVM would. That is too few
// for a short loop that does little but wait for its loads, so LLVM unrolls those, and only those,
// as well.
#include "native/nvptx/Nvptx.h"
#include "support/Calls.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace ompspirv {
namespace {

bool onlyWaitsForLoads(const Loop &loop) {
  constexpr size_t mostInstructions = 20;
  if (loop.getNumBlocks() != 1)
    return false;
  size_t work = 0;
  bool loads = false;
  for (const Instruction &instruction : *loop.getHeader()) {
    if (instruction.mayWriteToMemory() || instruction.isIntDivRem() ||
        instruction.getOpcode() == Instruction::FDiv ||
        (isa<CallInst>(instruction) && !calleeName(&instruction).starts_with("llvm.fma")))
      return false;
    loads |= isa<LoadInst>(instruction) &&
             cast<LoadInst>(instruction).getPointerAddressSpace() == GlobalSpace;
    work += isa<CastInst, PHINode, GetElementPtrInst>(instruction) ? 0 : 1;
  }
  return loads && work <= mostInstructions;
}

} // namespace

void chooseUnrolling(Module &module) {
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    const DominatorTree tree(function);
    for (const LoopInfo loops(tree); Loop *loop : loops.getLoopsInPreorder())
      if (!onlyWaitsForLoads(*loop) &&
          findOptionMDForLoop(loop, "llvm.loop.unroll.count") == nullptr)
        addStringMetadataToLoop(loop, "llvm.loop.unroll.runtime.disable", 1);
  }
}

} // namespace ompspirv
