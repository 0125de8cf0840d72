// NVIDIA's assembler miscompiles a loop in which a thread can go round without passing any exit:
//
//   for (;; at++)
//     if (text[at] == 0 || at % 8 == 7) {
//       words++;
//       if (text[at] == 0)
//         break;
//     }
//
// Every thread reaches `words++` sooner or later, so the assembler takes it that a warp's threads
// do so together, and keeps one `words` for all of them (seen in the machine code of CUDA 13.0).
// An exit at the top of the loop, which is never taken, removes the grounds for that belief.
#include "native/nvptx/Nvptx.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace ompspirv {
namespace {

bool canSkipEveryExit(const Loop &loop) {
  SetVector<BasicBlock *> reached;
  reached.insert(loop.getHeader());
  for (size_t index = 0; index < reached.size(); ++index) {
    BasicBlock *block = reached[index];
    if (loop.isLoopExiting(block))
      continue;
    if (loop.isLoopLatch(block))
      return !loop.hasNoExitBlocks();
    reached.insert_range(successors(block));
  }
  return false;
}

void addUnusedExit(Loop &loop, DominatorTree &dominators, LoopInfo &loops) {
  // Whatever leaves the loop then does so through a phi of a block that only the loop reaches.
  formDedicatedExitBlocks(&loop, &dominators, &loops, nullptr, false);
  formLCSSARecursively(*loop.getOutermostLoop(), dominators, &loops, nullptr);
  SmallVector<BasicBlock *> exits;
  loop.getExitBlocks(exits);
  BasicBlock *header = loop.getHeader();
  BasicBlock *body = SplitBlock(header, header->getFirstNonPHIIt(), &dominators, &loops);
  header->getTerminator()->eraseFromParent();

  // The assembler can neither fold a reading of the clock nor move it out of the loop.
  IRBuilder<> builder(header);
  Value *cycles = builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_clock64, {});
  builder.CreateCondBr(builder.CreateICmpEQ(cycles, builder.getInt64(UINT64_MAX)), exits.front(),
                       body);
  for (PHINode &phi : exits.front()->phis())
    phi.addIncoming(Constant::getNullValue(phi.getType()), header);
  dominators.insertEdge(header, exits.front());
}

} // namespace

void guardSkippedExits(Module &module) {
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    DominatorTree dominators(function);
    LoopInfo loops(dominators);
    for (Loop *loop : loops.getLoopsInPreorder())
      if (canSkipEveryExit(*loop))
        addUnusedExit(*loop, dominators, loops);
  }
}

} // namespace ompspirv
