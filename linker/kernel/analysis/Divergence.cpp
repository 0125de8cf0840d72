#include "kernel/analysis/Divergence.h"

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/IR/PassInstrumentation.h>

namespace ompspirv {
namespace {

/// Tells LLVM's analysis which values differ among threads of themselves.
class Sources final : public TargetTransformInfoImplCRTPBase<Sources> {
public:
  explicit Sources(const DataLayout &layout) : TargetTransformInfoImplCRTPBase(layout) {}

  bool hasBranchDivergence(const Function * /*function*/) const override { return true; }

  InstructionUniformity getInstructionUniformity(const Value *value) const override {
    const auto *instruction = dyn_cast<Instruction>(value);
    return instruction != nullptr && differs(*instruction) ? InstructionUniformity::NeverUniform
                                                           : InstructionUniformity::Default;
  }

private:
  static bool differs(const Instruction &instruction) {
    if (!isa<CallInst>(instruction) || isa<IntrinsicInst>(instruction))
      return isa<AllocaInst>(instruction) || instruction.isAtomic();
    return !is_contained({primitive::launchField, primitive::teamNumber, primitive::teamSize,
                          primitive::teamVariable, primitive::dynamicTeamMemory},
                         calleeName(&instruction));
  }
};

} // namespace

BlockSet findDivergentBranches(Function &region) {
  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  analyses.registerPass([] { return CycleAnalysis(); });
  analyses.registerPass([] {
    return TargetIRAnalysis([](const Function &function) {
      return TargetTransformInfo(std::make_unique<Sources>(function.getDataLayout()));
    });
  });
  UniformityInfo uniformity = UniformityInfoAnalysis().run(region, analyses);
  BlockSet divergent;
  for (const BasicBlock &block : region)
    if (succ_size(&block) > 1 && uniformity.hasDivergentTerminator(block))
      divergent.insert(&block);
  return divergent;
}

BlockSet blocksOnPaths(const BasicBlock *from, const BasicBlock *avoided, bool backwards) {
  BlockSet found;
  SmallVector<const BasicBlock *> pending{from};
  const auto visit = [&](const BasicBlock *next) {
    if (next != avoided && found.insert(next).second)
      pending.push_back(next);
  };
  while (!pending.empty())
    if (const BasicBlock *block = pending.pop_back_val(); backwards)
      for_each(predecessors(block), visit);
    else
      for_each(successors(block), visit);
  return found;
}

} // namespace ompspirv
