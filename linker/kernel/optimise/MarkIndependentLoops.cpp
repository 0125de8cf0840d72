// If any two iterations of a loop could have gone to different threads, neither can depend on the
// other. Told so, LLVM overlaps them whatever their pointers alias: as vectors in the CPU shape,
// and in the GPU shape by starting the loads of several before the first is used.
#include "ir/Maths.h"
#include "kernel/Unit.h"
#include "support/Loops.h"

#include <llvm/Transforms/Utils/LoopUtils.h>

#include <bit>

namespace ompspirv {
namespace {

/// Up to this size, an iteration takes a GPU thread little longer than starting does.
constexpr size_t shortLoopInstructions = 120;
constexpr uint32_t shortLoopIterations = 4;
/// Each takes a register until it is used.
constexpr uint32_t mostLoadsInFlight = 20;

SmallVector<Instruction *> accessesOf(const Loop &loop) {
  SmallVector<Instruction *> accesses;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block)
      if (instruction.mayReadOrWriteMemory() &&
          !isa<AssumeInst, NoAliasScopeDeclInst>(instruction) &&
          calleeName(&instruction) != primitive::loopSize &&
          calleeName(&instruction) != primitive::check)
        accesses.push_back(&instruction);
  return accesses;
}

bool isPlainAccess(const Instruction *access) {
  return isa<LoadInst, StoreInst>(access) && !access->isAtomic() && !access->isVolatile();
}

/// A thread's iterations all use the same private memory.
bool hasPrivateMemory(const Unit &unit, Function &region) {
  return !localsOf(region).empty() || !callsIn(region, primitive::threadArea).empty() ||
         unit.reads(LaunchField::Stacks);
}

/// Asking LLVM to overlap iterations also lets it reorder what they add up.
bool carriesOrderedSum(const Loop &loop) {
  return any_of(loop.getHeader()->phis(), [&loop](const PHINode &phi) {
    return phi.getType()->isFloatingPointTy() &&
           any_of(phi.incoming_values(), [&loop](const Value *next) {
             const auto *update = dyn_cast<FPMathOperator>(next);
             return !loop.isLoopInvariant(next) &&
                    (update == nullptr || !update->hasAllowReassoc());
           });
  });
}

void markIndependent(Loop &loop, ArrayRef<Instruction *> accesses) {
  LLVMContext &context = loop.getHeader()->getContext();
  MDNode *group = MDNode::getDistinct(context, {});
  for (Instruction *access : accesses)
    access->setMetadata(LLVMContext::MD_access_group, group);
  const StringRef key = attribute::parallelAccesses;
  loop.setLoopID(
      makePostTransformationMetadata(context, loop.getLoopID(), {key},
                                     {MDNode::get(context, {MDString::get(context, key), group})}));
}

/// In instructions of the device, roughly.
size_t costOf(const Instruction &instruction) {
  constexpr size_t division = 10;
  constexpr size_t function = 30;
  const auto *call = dyn_cast<CallInst>(&instruction);
  const MathsFunction *maths = call != nullptr && isa<IntrinsicInst>(call)
                                   ? findMaths(&MathsFunction::intrinsic, call->getIntrinsicID())
                                   : nullptr;
  if (maths != nullptr ? maths->onGpu == MathsFunction::Gpu::Library
                       : call != nullptr && !isa<IntrinsicInst>(call))
    return function;
  return instruction.getOpcode() == Instruction::FDiv ||
                 (maths != nullptr && maths->intrinsic == Intrinsic::sqrt)
             ? division
             : 1;
}

void giveSeveralIterations(Unit &unit) {
  unit.variant.iterationsPerThread =
      std::max(unit.variant.iterationsPerThread, shortLoopIterations);
}

size_t costOf(const Loop &loop) {
  size_t cost = 0;
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &instruction : *block)
      cost += costOf(instruction);
  return cost;
}

/// Waking another core takes a driver as long as this many instructions do.
void giveCoresEnough(Unit &unit, const Loop &loop) {
  constexpr size_t instructionsOfWakingUp = 1 << 16;
  const auto mayTakeLong = [](const Instruction &instruction) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    if (call == nullptr || isa<IntrinsicInst>(call))
      return instruction.getOpcode() == Instruction::FRem;
    const MathsFunction *maths = findMaths(*call->getCalledFunction());
    return maths == nullptr || maths->onCpu != MathsFunction::Cpu::Own;
  };
  if (none_of(loop.blocks(), [&](const BasicBlock *block) { return any_of(*block, mayTakeLong); }))
    unit.variant.iterationsPerThread = std::max<size_t>(instructionsOfWakingUp / costOf(loop), 1);
}

void overlapIterations(Unit &unit, Loop &loop, ArrayRef<Instruction *> accesses) {
  if (costOf(loop) > shortLoopInstructions)
    return;
  giveSeveralIterations(unit);
  if (const uint32_t count = overlapFor(accesses); count > 1)
    addStringMetadataToLoop(&loop, attribute::overlapped, count);
}

/// Whether an inner loop loads from where it has just read in memory, as a table lookup does. More
/// registers cannot overlap such loads: only more threads at a time hide them.
bool followsLoadedAddresses(const Loop &loop) {
  return any_of(loop.getSubLoops(), [](const Loop *inner) {
    SmallVector<const Value *> addresses;
    for (Instruction *access : accessesOf(*inner))
      if (auto *load = dyn_cast<LoadInst>(access))
        addresses.push_back(load->getPointerOperand());
    return any_of(findSources(addresses, *inner), [inner](const Instruction *source) {
      return isa<LoadInst>(source) && !inner->hasLoopInvariantOperands(source);
    });
  });
}

/// For a region whose number of threads is known only at run time. A CPU tests the pointers then,
/// but LLVM adds no such tests for a GPU. So there a copy of the loop serves a single thread.
bool setAsideSingleThread(const Unit &unit, Loop &loop, DominatorTree &tree, LoopInfo &loops) {
  const SmallVector<CallInst *> sizes =
      callsIn(*loop.getHeader()->getParent(), primitive::regionSize);
  Value *wanted = sizes.empty() ? nullptr : sizes.front()->getArgOperand(1);
  if (!unit.isGpu() || unit.source.threadBound == 1 || wanted == nullptr ||
      wanted == ConstantInt::get(wanted->getType(), 1) || costOf(loop) > shortLoopInstructions ||
      overlapFor(accessesOf(loop)) == 1)
    return false;
  Loop *single = addFallback(loop, tree, loops, [&](IRBuilderBase &builder) {
    Value *hasSeveral = builder.CreateICmpNE(wanted, builder.getInt32(1));
    if (unit.source.threadBound != 0)
      return hasSeveral;
    return builder.CreateAnd(
        hasSeveral,
        builder.CreateICmpNE(emitCall(builder, primitive::teamSize), builder.getInt32(1)));
  });
  if (single != nullptr)
    keepPlain(*single);
  return single != nullptr;
}

void markLoopsOf(Unit &unit, Function &function, bool mayHaveOneWorker) {
  DominatorTree tree(function);
  LoopInfo loops(tree);
  const auto isSharedOut = [](const Loop *loop) {
    return findOptionMDForLoop(loop, attribute::sharedOut) != nullptr;
  };
  // The optimiser has replaced the loop by its result.
  if (unit.isGpu() && none_of(loops, isSharedOut))
    giveSeveralIterations(unit);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (!isSharedOut(loop))
      continue;
    // A reduction gets no more groups than the device runs at a time.
    unit.threadsRunLong |= unit.variant.freeGeometry && !followsLoadedAddresses(*loop) &&
                           (!loop->isInnermost() || unit.reads(LaunchField::ReductionCounters));
    const SmallVector<Instruction *> accesses = accessesOf(*loop);
    if (!loop->isInnermost() || !all_of(accesses, isPlainAccess))
      continue;
    const bool hasPrivate = hasPrivateMemory(unit, function);
    const bool mayBeSequential =
        mayHaveOneWorker && (hasPrivate || !setAsideSingleThread(unit, *loop, tree, loops));
    if (!mayBeSequential && !hasPrivate)
      markIndependent(*loop, accesses);
    if (!unit.isGpu() && unit.variant.freeGeometry)
      giveCoresEnough(unit, *loop);
    if (unit.isGpu() && !(mayBeSequential && carriesOrderedSum(*loop)))
      overlapIterations(unit, *loop, accesses);
  }
}

} // namespace

uint32_t overlapFor(ArrayRef<Instruction *> accesses) {
  const uint32_t loads = count_if(accesses, IsaPred<LoadInst>);
  return loads == 0 ? 1 : std::min(std::bit_floor(mostLoadsInFlight / loads), shortLoopIterations);
}

void markIndependentLoops(Unit &unit) {
  for (CallInst *fork : unit.forks())
    if (fork->hasFnAttr(attribute::anonymous))
      markLoopsOf(unit, *fork->getCalledFunction(), unit.mayRunInOrder(fork));
  if (unit.variant.teamLayout == TeamLayout::WorkItem)
    markLoopsOf(unit, *unit.entry, unit.source.mayHaveOneTeam);
}

} // namespace ompspirv
