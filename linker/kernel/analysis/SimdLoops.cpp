#include "kernel/analysis/SimdLoops.h"

#include "kernel/analysis/Strides.h"

#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace ompspirv {
namespace {

bool isSimd(const Loop *loop) {
  return loop->isInnermost() && getBooleanLoopAttribute(loop, "llvm.loop.vectorize.enable");
}

/// OpenMP leaves a reduction's order open, also where a NaN or a zero's sign would show it.
bool isReduction(PHINode &phi, Loop &loop, RecurrenceDescriptor &reduction) {
  Function &function = *phi.getFunction();
  const AttributeList attributes = function.getAttributes();
  function.addFnAttr("no-nans-fp-math", "true");
  function.addFnAttr("no-signed-zeros-fp-math", "true");
  const bool isFound = RecurrenceDescriptor::isReductionPHI(&phi, &loop, reduction);
  function.setAttributes(attributes);
  const RecurKind kind = reduction.getRecurrenceKind();
  using enum RecurKind;
  return isFound && reduction.getRecurrenceType() == phi.getType() &&
         phi.getType()->getScalarSizeInBits() <= 64 && !reduction.hasUsesOutsideReductionChain() &&
         reduction.getLoopExitInstr() == phi.getIncomingValueForBlock(loop.getLoopLatch()) &&
         (RecurrenceDescriptor::isMinMaxRecurrenceKind(kind) ||
          is_contained({Add, Mul, Or, And, Xor, FAdd, FMul, FMulAdd}, kind));
}

bool feeds(const Value *source, const Value *result, const Loop &loop,
           DenseSet<const Value *> &seen) {
  const auto *instruction = dyn_cast<Instruction>(result);
  return result == source || (instruction != nullptr && !isa<PHINode>(instruction) &&
                              loop.contains(instruction) && seen.insert(result).second &&
                              any_of(instruction->operand_values(), [&](const Value *each) {
                                return feeds(source, each, loop, seen);
                              }));
}

/// `simd` promises that one iteration's access comes before a later iteration's, if it stands
/// earlier in the body. Lanes that run one block together keep that for a store that needs every
/// load.
bool keepsLexicalOrder(const SimdLoop &simd) {
  if (none_of(simd.accesses, IsaPred<StoreInst>))
    return true;
  const Instruction *store = simd.accesses.back();
  return simd.loop->getNumBlocks() == 1 &&
         all_of(drop_end(simd.accesses), [&](const Instruction *access) {
           DenseSet<const Value *> seen;
           return isa<LoadInst>(access) && feeds(access, store, *simd.loop, seen);
         });
}

} // namespace

SimdLoops::SimdLoops(Function &function) : LoopAnalyses(function) {
  for (Loop *loop : loops.getLoopsInPreorder())
    if (isSimd(loop)) {
      simplifyLoop(loop, &tree, &loops, &evolution, &assumptions, nullptr, /*PreserveLCSSA=*/false);
      formLCSSA(*loop, tree, &loops, &evolution);
    }
}

std::optional<SimdLoop> SimdLoops::describe(Loop &loop) {
  if (!isSimd(&loop) || !loop.isAnnotatedParallel() || !loop.isLoopSimplifyForm() ||
      loop.getExitingBlock() != loop.getLoopLatch() ||
      !isa<BranchInst>(loop.getLoopLatch()->getTerminator()) ||
      isa<SCEVCouldNotCompute>(evolution.getBackedgeTakenCount(&loop)))
    return std::nullopt;
  SimdLoop simd{&loop};
  for (PHINode &phi : loop.getHeader()->phis()) {
    InductionDescriptor counter;
    RecurrenceDescriptor reduction;
    if (phi.getType()->isIntOrPtrTy() &&
        InductionDescriptor::isInductionPHI(&phi, &loop, &evolution, counter))
      simd.counters.emplace_back(&phi, counter);
    else if (isReduction(phi, loop, reduction))
      simd.reductions.emplace_back(&phi, reduction);
    else
      return std::nullopt;
  }
  for (const PHINode &result : loop.getExitBlock()->phis())
    if (none_of(simd.reductions, [&](const auto &each) {
          return each.second.getLoopExitInstr() == result.getIncomingValue(0);
        }))
      return std::nullopt;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block) {
      if (!instruction.mayReadOrWriteMemory() || isa<AssumeInst, NoAliasScopeDeclInst>(instruction))
        continue;
      // A store to private memory would reach one lane's copy. Such accesses have lost their mark,
      // if the loop stood in this function by then.
      SmallVector<const Value *> objects;
      if (const auto *store = dyn_cast<StoreInst>(&instruction))
        getUnderlyingObjects(store->getPointerOperand(), objects, nullptr, /*MaxLookup=*/0);
      if (!isa<LoadInst, StoreInst>(instruction) || any_of(objects, IsaPred<AllocaInst>))
        return std::nullopt;
      simd.accesses.push_back(&instruction);
    }
  return keepsLexicalOrder(simd) ? std::optional(simd) : std::nullopt;
}

bool SimdLoops::hasSmallerSteps(const SimdLoop &simd) const {
  const Loop &loop = *simd.loop;
  const AccessPattern inner(loop, loops, [&](const Instruction &value) -> std::optional<uint64_t> {
    for (const auto &[phi, counter] : simd.counters)
      if (phi == &value)
        return counter.getConstIntStepValue() != nullptr
                   ? counter.getConstIntStepValue()->getValue().abs().getLimitedValue(UINT16_MAX)
                   : UINT16_MAX;
    return loop.contains(&value) ? std::nullopt : std::optional(0);
  });
  const SmallVector<CallInst *> collapsed =
      callsIn(*loop.getHeader()->getParent(), primitive::loopIndex);
  if (collapsed.empty())
    return inner.scattered < AccessPattern(loop, loops, stepOfWorkers).scattered;
  return all_of(collapsed, [&](const CallInst *counter) {
    return inner.scattered < AccessPattern(
                                 loop, loops,
                                 [counter](const Instruction &value) {
                                   return stepOfLevel(value, constantArgument(counter, 1));
                                 })
                                 .scattered;
  });
}

SmallVector<SimdLoop, 1> SimdLoops::worthSharing() {
  SmallVector<SimdLoop, 1> found;
  for (Loop *loop : loops.getLoopsInPreorder())
    // The loop that teams or threads share already is no inner one.
    if (findOptionMDForLoop(loop, attribute::sharedOut) == nullptr)
      if (std::optional<SimdLoop> simd = describe(*loop); simd && hasSmallerSteps(*simd))
        found.push_back(std::move(*simd));
  return found;
}

} // namespace ompspirv
