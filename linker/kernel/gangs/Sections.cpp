// On a CPU each thread updates a reduction's original variables itself, without a lock. The lanes
// of a gang would all read the old value, so that code becomes a call, which lanes make in turn.
#include "kernel/gangs/Gang.h"

#include <llvm/Transforms/Utils/CodeExtractor.h>

namespace ompspirv {
namespace {

/// Empty unless every path from `start` comes to the end of a section.
SetVector<BasicBlock *> blocksOfSection(BasicBlock *start) {
  SetVector<BasicBlock *> blocks;
  blocks.insert(start);
  for (size_t next = 0; next < blocks.size(); ++next) {
    if (succ_empty(blocks[next]))
      return {};
    for (BasicBlock *successor : successors(blocks[next]))
      if (calleeName(&successor->front()) != primitive::endAlone)
        blocks.insert(successor);
  }
  return blocks;
}

bool waits(const BasicBlock *block) {
  return any_of(*block, [](const Instruction &each) {
    return is_contained({primitive::barrier.name, primitive::beginAlone.name}, calleeName(&each));
  });
}

} // namespace

bool outlineSections(Gang &gang) {
  Function &function = *gang.function;
  const SmallVector<CallInst *> ends = callsIn(function, primitive::endAlone);
  for (CallInst *end : ends)
    end->getParent()->splitBasicBlock(end);
  for (CallInst *begin : callsIn(function, primitive::beginAlone)) {
    const SetVector<BasicBlock *> blocks =
        blocksOfSection(begin->getParent()->splitBasicBlock(begin->getNextNode()));
    begin->eraseFromParent();
    if (blocks.empty() || any_of(blocks, waits))
      return false;
    Function *section =
        CodeExtractor(blocks.getArrayRef()).extractCodeRegion(CodeExtractorAnalysisCache(function));
    if (section == nullptr)
      return false;
    gang.sections.push_back(section);
    section->setCallingConv(CallingConv::SPIR_FUNC);
    callsTo(*section).front()->setCallingConv(CallingConv::SPIR_FUNC);
    // Only the gang's own function knows which thread this is.
    if (!callsIn(*section, primitive::threadNumber).empty())
      return false;
  }
  for (CallInst *end : ends)
    end->eraseFromParent();
  for (LifetimeIntrinsic *marker : instructionsOf<LifetimeIntrinsic>(function))
    marker->eraseFromParent();
  return true;
}

} // namespace ompspirv
