// Costs are in instructions, roughly, on a processor whose vectors hold eight floats.
#include "ir/Maths.h"
#include "kernel/gangs/Variation.h"
#include "kernel/optimise/Records.h"
#include "support/Loops.h"

#include <llvm/Analysis/IVDescriptors.h>

#include <cmath>

namespace ompspirv {
namespace {

constexpr double iterationsOfALoop = 12;
constexpr double vectorInstruction = 2;
constexpr double stridedAccess = 28;
constexpr double scatteredAccess = 40;
/// To hand a lane its operands, and take its result.
constexpr double laneOverhead = 5;
/// To save a thread's or a gang's state at a barrier, and pick it up again.
constexpr double suspension = 14;
constexpr double rangeTest = 3;
/// A processor could run this many more while an addition waits for the one before.
constexpr double waitForSum = 6;

bool isCostly(const CallInst &call) {
  const MathsFunction *maths = findMaths(*call.getCalledFunction());
  return (call.arg_size() == 1 && call.getIntrinsicID() != Intrinsic::fabs) ||
         (maths != nullptr && maths->onGpu == MathsFunction::Gpu::Library);
}

bool dividesByVariable(const Instruction &instruction) {
  return instruction.isIntDivRem() && !isa<Constant>(instruction.getOperand(1));
}

double scalarCostOf(const Instruction &instruction) {
  constexpr double division = 6;
  constexpr double mathsFunction = 16;
  if (isa<PHINode, GetElementPtrInst, CastInst>(instruction))
    return 0;
  if (const auto *call = dyn_cast<CallInst>(&instruction)) {
    if (calleeName(call) == primitive::barrier)
      return suspension;
    if (calleeName(call) == primitive::check)
      return rangeTest;
    if (calleeName(call) == primitive::outside)
      return 0;
    if (const Function *callee = call->getCalledFunction(); !callee->isDeclaration())
      return callee->getInstructionCount();
    if (call->getType()->isFloatingPointTy() && isCostly(*call))
      return mathsFunction;
  }
  return instruction.isIntDivRem() || instruction.getOpcode() == Instruction::FDiv ||
                 isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)
             ? division
             : 1;
}

double accessCostOf(const Instruction &access, const Variation &variation) {
  const std::optional<Step> step = variation.stepOf(getLoadStorePointerOperand(&access));
  if (!step)
    return scatteredAccess;
  const uint64_t bytes = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
  return std::cmp_less_equal(std::abs(step->size), bytes) ? 2 * vectorInstruction : stridedAccess;
}

/// For 16 lanes.
double gangCostOf(const Instruction &instruction, const Variation &variation) {
  const double scalar = scalarCostOf(instruction);
  if (variation.stepOf(&instruction) || calleeName(&instruction) == primitive::outside)
    return scalar;
  if (calleeName(&instruction) == primitive::check)
    return rangeTest * (variation.stepOf(instruction.getOperand(0)) ? 2 : 4);
  const Treatment treatment = treatmentOf(instruction, variation);
  if (treatment == Treatment::Access)
    return accessCostOf(instruction, variation);
  if (treatment == Treatment::LaneByLane || dividesByVariable(instruction))
    return vectorLanes * (scalar + laneOverhead);
  const bool isWide = instruction.getType()->getScalarSizeInBits() > 32;
  return std::max(scalar, 0.5) * vectorInstruction * (isWide ? 2 : 1);
}

/// As in a search, where each iteration's address follows from what the last one loaded.
bool leadsToItself(const LoadInst &load, const Loop &loop) {
  return is_contained(findSources(load.getPointerOperand(), loop), &load);
}

/// What a thread by itself loses beyond its instructions: it waits for slow results, and guesses
/// its own branches wrong. A gang waits once for all lanes, and has masks.
double stallOf(const Instruction &instruction, const Variation &variation) {
  constexpr double wrongGuess = 8;
  constexpr double dependentLoad = 8;
  constexpr double division = 12;
  constexpr double mathsFunction = 32;
  const BasicBlock *block = instruction.getParent();
  const Loop *loop = variation.loops.getLoopFor(block);
  if (const auto *load = dyn_cast<LoadInst>(&instruction); load != nullptr && loop != nullptr)
    return !variation.stepOf(load) && leadsToItself(*load, *loop) ? dependentLoad : 0;
  if (instruction.isTerminator()) {
    return variation.diverges(block) && (loop == nullptr || !loop->isLoopLatch(block)) ? wrongGuess
                                                                                       : 0;
  }
  if (variation.stepOf(&instruction) || treatmentOf(instruction, variation) != Treatment::Vector)
    return 0;
  if (const auto *call = dyn_cast<CallInst>(&instruction))
    return call->getType()->isFloatingPointTy() && isCostly(*call) ? mathsFunction : 0;
  return instruction.getOpcode() == Instruction::FDiv || dividesByVariable(instruction) ? division
                                                                                        : 0;
}

/// Whether LLVM can spread the value over lanes, as it can a counter or a sum.
bool isCounterOrSum(PHINode &phi, Loop &loop) {
  const auto *update = dyn_cast<Instruction>(phi.getIncomingValueForBlock(loop.getHeader()));
  if (update == nullptr)
    return true;
  if (RecurrenceDescriptor sum; isa<FPMathOperator>(update))
    return loop.getLoopPreheader() == nullptr ||
           RecurrenceDescriptor::isReductionPHI(&phi, &loop, sum);
  if (!is_contained(update->operand_values(), &phi))
    return false;
  const bool counts = all_of(update->operand_values(), [&](const Value *operand) {
    return operand == &phi || loop.isLoopInvariant(operand);
  });
  return counts || all_of(phi.users(), [&](const User *user) {
           return user == update || isa<CmpInst>(user) || !loop.contains(cast<Instruction>(user));
         });
}

bool storesInOnePlace(const Instruction &instruction, const Loop &loop) {
  return isa<StoreInst>(instruction) && loop.isLoopInvariant(instruction.getOperand(1));
}

/// What each iteration hands to the next, in registers or as `y[row] += x[i]` does.
SmallVector<const Value *> findCarried(const Loop &loop) {
  SmallVector<const Value *> carried;
  for (const Instruction &each : *loop.getHeader())
    if (const auto *phi = dyn_cast<PHINode>(&each))
      carried.push_back(phi->getIncomingValueForBlock(loop.getHeader()));
    else if (storesInOnePlace(each, loop))
      carried.push_back(each.getOperand(0));
  return carried;
}

/// Of a loop that is one block.
bool addsInOrder(const Loop &loop) {
  return any_of(findCarried(loop), [](const Value *value) {
    return isa<FPMathOperator>(value) && !cast<FPMathOperator>(value)->hasAllowReassoc();
  });
}

/// Such a loop is vectorised along its own iterations if the threads run one at a time.
bool suitsLlvmsVectoriser(Loop &loop, LoopAnalyses &analyses) {
  BasicBlock &body = *loop.getHeader();
  const auto takesLongSteps = [&analyses](Instruction &each) {
    return isa<LoadInst, StoreInst>(each) &&
           analyses.strideOf(each).value_or(UINT64_MAX) > mostMembers;
  };
  return analyses.evolution.hasLoopInvariantBackedgeTakenCount(&loop) && !addsInOrder(loop) &&
         none_of(body, takesLongSteps) &&
         all_of(body.phis(), [&](PHINode &phi) { return isCounterOrSum(phi, loop); }) &&
         count_if(body, [&](const Instruction &each) { return storesInOnePlace(each, loop); }) <
             2 &&
         none_of(
             body,
             [](const Instruction &each) {
               return isa<CallInst>(each) && each.mayHaveSideEffects() &&
                      calleeName(&each) != primitive::check;
             });
}

} // namespace

double estimateGain(const Variation &variation) {
  // A gang runs a block if any lane does, and a thread by itself often skips it.
  constexpr double shareThatBranches = 0.7;
  constexpr double gainOfLlvmsVectoriser = 4;
  DenseMap<const BasicBlock *, double> shareOfLanes;
  LoopAnalyses analyses(*variation.blocks().front()->getParent());
  double alone = 0;
  double together = 0;
  for (const BasicBlock *block : variation.blocks()) {
    double share = 1;
    if (const DomTreeNode *parent = variation.tree.getNode(block)->getIDom()) {
      const BasicBlock *above = parent->getBlock();
      share = shareOfLanes[above];
      if (variation.diverges(above) && variation.divergenceEndingAt(block) == nullptr)
        share *= shareThatBranches;
    }
    shareOfLanes[block] = share;
    const double runs = std::pow(iterationsOfALoop, variation.loops.getLoopDepth(block));
    if (Loop *loop = analyses.loops.getLoopFor(block); loop && loop->getNumBlocks() == 1) {
      if (suitsLlvmsVectoriser(*loop, analyses))
        share /= gainOfLlvmsVectoriser;
      else if (addsInOrder(*loop))
        alone += runs * share * vectorLanes * waitForSum;
    }
    for (const Instruction &instruction : *block) {
      // Most branches and the conditions' phis come from `structure`, and cost a thread nothing.
      const double cost = instruction.isTerminator() ? 0 : scalarCostOf(instruction);
      alone += runs * share * vectorLanes * (cost + stallOf(instruction, variation));
      together += runs * gangCostOf(instruction, variation);
    }
  }
  return alone / together;
}

} // namespace ompspirv
