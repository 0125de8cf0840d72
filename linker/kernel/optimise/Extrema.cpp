#include "kernel/optimise/Extrema.h"

#include "support/Calls.h"
#include "support/Loops.h"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace ompspirv {
namespace {

/// The instructions by which an iteration updates the value, if they take an extremum.
SmallVector<Instruction *> findUpdate(const Loop &loop, PHINode &value) {
  using namespace PatternMatch;
  auto *next = dyn_cast<Instruction>(value.getIncomingValueForBlock(loop.getLoopLatch()));
  if (next == nullptr || !value.getType()->isFloatingPointTy())
    return {};
  // `fmax` and `fmin` give the same in any order.
  if (match(next, m_CombineOr(m_FMaxNum(m_Value(), m_Value()), m_FMinNum(m_Value(), m_Value()))))
    return {next};
  // A comparison does not, so it must be a reduction's. These loops carry no other values.
  const bool isSimd = findOptionMDForLoop(&loop, attribute::parallelAccesses) != nullptr &&
                      loop.isAnnotatedParallel();
  if ((isSimd || findOptionMDForLoop(&loop, attribute::sharedOut) != nullptr) &&
      match(next, m_CombineOr(m_OrdOrUnordFMax(m_Value(), m_Value()),
                              m_OrdOrUnordFMin(m_Value(), m_Value()))))
    return {next, cast<Instruction>(next->getOperand(0))};
  return {};
}

void claim(Instruction &instruction, bool hasNoNans) {
  instruction.setHasNoNaNs(hasNoNans);
  instruction.setHasNoSignedZeros(hasNoNans);
}

} // namespace

ExtremaWithoutNans::ExtremaWithoutNans(Module &module) : module(module) {
  forEachLoop(module, [this](Loop &loop) {
    if (!loop.isInnermost() || loop.getLoopLatch() == nullptr)
      return;
    for (PHINode &value : loop.getHeader()->phis())
      for (Instruction *step : findUpdate(loop, value)) {
        hasClaimed |= !step->hasNoNaNs() || !step->hasNoSignedZeros();
        claim(*step, true);
      }
  });
}

ExtremaWithoutNans::~ExtremaWithoutNans() {
  // The vectoriser has copied the claim to what it made.
  if (hasClaimed)
    for (Instruction *instruction : instructionsOf<Instruction>(module))
      if (isa<FPMathOperator>(instruction))
        claim(*instruction, false);
}

} // namespace ompspirv
