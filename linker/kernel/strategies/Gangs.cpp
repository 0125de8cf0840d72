// A CPU has vectors where a GPU has warps. So threads that were written for a GPU, and iterations
// with loops or branches inside that LLVM's vectoriser leaves alone, run 16 or 32 at a time.
#include "kernel/analysis/Sharing.h"
#include "kernel/gangs/Variation.h"
#include "kernel/memory/Memory.h"
#include "kernel/regions/Threads.h"
#include "support/Optimiser.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>

namespace ompspirv {
namespace {

/// Vector code takes several times longer to compile.
constexpr unsigned mostInstructions = 3000;
constexpr uint64_t mostLocalBytes = 16 << 10;
constexpr double leastGain = 1.2;

/// Threads in one warp may meet at different calls. Lanes in step make one call after the other.
bool shufflesOnSeparatePaths(Function &region) {
  SmallVector<CallInst *> calls = warpOperationsIn(region);
  // These ask for the lanes that are there, or take only those.
  const auto findsLanes = [](const Value *value) {
    return isa<CallInst>(value) && cast<CallInst>(value)->hasMetadata(activeLanesNote);
  };
  erase_if(calls, [&](const CallInst *call) {
    return findsLanes(call) || findsLanes(call->getArgOperand(0));
  });
  const auto blocks = map_to_vector(calls, [](CallInst *call) { return call->getParent(); });
  // For each block, how many of these come before it on the path that has the most.
  DenseMap<const BasicBlock *, size_t> passed;
  size_t most = 0;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&region)) {
    size_t before = 0;
    for (const BasicBlock *from : predecessors(block))
      before = std::max(before, passed.lookup(from));
    most = std::max(most, passed[block] = before + count(blocks, block));
  }
  return most != calls.size();
}

bool fitsVectors(const Instruction &instruction, const Variation &variation) {
  if (variation.isUniform(&instruction))
    return true;
  if (const auto *member = dyn_cast<ExtractValueInst>(&instruction))
    return hasVectorsOf(member->getType());
  const bool isByLane = treatmentOf(instruction, variation) == Treatment::LaneByLane;
  const Type *type = instruction.getType();
  return (type->isVoidTy() || hasVectorsOf(type) ||
          (isByLane && type->isStructTy() &&
           all_of(instruction.users(), IsaPred<ExtractValueInst>))) &&
         all_of(instruction.operand_values(), [&](const Value *operand) {
           return hasVectorsOf(operand->getType()) || isa<BasicBlock>(operand) ||
                  (isByLane && variation.isUniform(operand));
         });
}

/// A GPU lets a thread end while others wait at a barrier, and they then see what it has stored.
/// In a gang, it would store that only after the barrier.
bool storesWhileOthersWait(const Gang &gang, const Variation &variation) {
  const SmallVector<CallInst *> barriers = callsIn(*gang.function, primitive::barrier);
  return any_of(variation.blocks(), [&](BasicBlock *join) {
    const BranchInst *branch = variation.divergenceEndingAt(join);
    return branch != nullptr && join->hasNPredecessors(2) &&
           any_of(barriers,
                  [&](const CallInst *barrier) {
                    return variation.tree.dominates(branch->getSuccessor(0), barrier->getParent());
                  }) &&
           any_of(depth_first(join), [](const BasicBlock *block) {
             return any_of(*block, std::mem_fn(&Instruction::mayWriteToMemory));
           });
  });
}

Objection objectToForm(const Gang &gang, const Variation &variation) {
  if (!all_of(instructions(*gang.function),
              [&](const Instruction &each) { return fitsVectors(each, variation); }))
    return "it uses a type that vectors cannot hold";
  if (gang.unit.source.description.bare && storesWhileOthersWait(gang, variation))
    return "a thread may store something and end while others wait at a barrier";
  return std::nullopt;
}

/// The loop's own counters should vary fastest, which `order-collapsed-loops` arranges later.
void assumeBestOrder(Gang &gang) {
  const SmallVector<CallInst *> counters = callsIn(*gang.function, primitive::loopIndex);
  uint64_t innermost = 0;
  for (const CallInst *counter : counters)
    innermost = std::max(innermost, constantArgument(counter, 1));
  for (CallInst *counter : counters) {
    IRBuilder<> builder(counter);
    Value *trips = counter->getArgOperand(2 + innermost);
    replaceInstruction(counter, constantArgument(counter, 1) == innermost
                                    ? builder.CreateURem(counter->getArgOperand(0), trips)
                                    : builder.CreateUDiv(counter->getArgOperand(0), trips));
  }
}

Objection objectToGang(const Unit &unit, CallInst &fork) {
  Function &region = *fork.getCalledFunction();
  // A debugger follows one thread at a time.
  if (unit.module->getFunction(primitive::sourceLine) != nullptr)
    return "";
  if (Objection objection = objectToYields(fork))
    return objection;
  const bool shuffles = !warpOperationsIn(region).empty();
  const auto *wanted = dyn_cast<ConstantInt>(ForkSize(&fork).wanted);
  if (!shuffles && wanted != nullptr && !wanted->isZero() && wanted->getZExtValue() < vectorLanes)
    return "it has too few threads to fill a vector";
  uint64_t localBytes = 0;
  for (const AllocaInst *local : localsOf(region))
    localBytes += sizeOf(*local);
  if (region.getInstructionCount() > mostInstructions || localBytes > mostLocalBytes)
    return "it is too large for vectors";
  if (shufflesOnSeparatePaths(region))
    return "it shuffles or votes on separate paths";

  Gang trial(unit, fork, [](IRBuilderBase &builder, uint64_t, Align) -> Value * {
    return emitCall(builder, primitive::teamArea);
  });
  if (trial.objection)
    return trial.objection;
  assumeBestOrder(trial);
  const Variation variation(trial);
  if (Objection objection = objectToForm(trial, variation))
    return objection;
  // A warp's threads may count on being in step.
  if (!trial.isWarp && !unit.program.alwaysGangs && estimateGain(variation) < leastGain)
    return trial.isWholeTeam ? "" : "vectors would gain little";
  return std::nullopt;
}

/// A local that only some paths set seems to keep its value for the next iteration, which stops
/// LLVM's vectoriser.
bool carriesUnsetLocal(const Loop &loop) {
  return any_of(loop.getHeader()->phis(), [](const PHINode &phi) {
    return any_of(phi.incoming_values(), IsaPred<UndefValue>);
  });
}

Objection objectToLoop(const Unit &unit, CallInst &fork) {
  if (!fork.hasFnAttr(attribute::anonymous))
    return "";
  Function &region = *fork.getCalledFunction();
  const DominatorTree tree(region);
  const LoopInfo loops(tree);
  const bool suitsLlvm = all_of(loops, [&](const Loop *loop) {
    return needsNoMasks(*loop, tree) && !carriesUnsetLocal(*loop);
  });
  // The launch sets these aside for one thread.
  const FunctionSet needingRoom =
      withCallers(directCallers(*unit.module, {primitive::addToSection, primitive::exchangeSlot,
                                               primitive::reductionRecord}));
  const bool hasFewThreads = unit.source.threadBound != 0 && unit.source.threadBound < vectorLanes;
  if (suitsLlvm || hasFewThreads || needingRoom.contains(&region) ||
      unit.reads(LaunchField::Stacks) || !findLargeLocals(unit, {}).empty())
    return "";
  // `PlainLoop` has its own words for this.
  return objectToGang(unit, fork) ? "" : Objection();
}

Objection objectToThreads(const Unit &unit, CallInst &fork) {
  if (fork.hasFnAttr(attribute::anonymous))
    return "";
  if (unit.variant.maxThreads < vectorLanes && warpOperationsIn(*fork.getCalledFunction()).empty())
    return "it has too few threads to fill a vector";
  return objectToGang(unit, fork);
}

/// False if the passes since the plan have left the region in a form that no gang can run.
bool runInGangs(Unit &unit, IRBuilderBase &builder, CallInst &fork) {
  Gang gang(unit, fork, [&unit](IRBuilderBase &at, uint64_t bytes, Align alignment) {
    return allocateForTeam(unit, at, bytes, alignment);
  });
  if (gang.objection)
    return false;
  const Variation variation(gang);
  if (objectToForm(gang, variation))
    return false;
  findWhatGangsShare(gang);
  widen(gang, variation);
  // Many tests fold, and what only their other branches needed is then not saved at barriers.
  if (gang.hasBarriers)
    runPasses(*gang.function, "adce,instcombine<no-verify-fixpoint>,simplifycfg,adce", Shape::Cpu);
  SmallVector<Value *> arguments(fork.args());
  arguments.push_back(builder.getInt32(0));
  arguments.push_back(gang.isWholeTeam ? builder.getInt32(gang.width)
                                       : emitTeamSize(unit, builder, ForkSize(&fork).request));
  runGangs(unit, builder, gang, arguments);
  return true;
}

void carryOut(Unit &unit, IRBuilderBase &builder, CallInst &fork) {
  if (runInGangs(unit, builder, fork))
    return;
  if (!warpOperationsIn(*fork.getCalledFunction()).empty())
    throw WarpsNeedMemory();
  (fork.hasFnAttr(attribute::anonymous) ? strategy::plainLoop : strategy::resumedInTurn)
      .carryOut(unit, builder, fork);
}

/// A `thread_limit` that is known only at run time may be 1, and the program may count on that.
void carryOutLoop(Unit &unit, IRBuilderBase &builder, CallInst &fork) {
  if (unit.source.threadBound == 0 && unit.mayRunInOrder(&fork)) {
    Instruction *alone = nullptr;
    Instruction *together = nullptr;
    SplitBlockAndInsertIfThenElse(
        builder.CreateICmpEQ(emitField(builder, LaunchField::ThreadsAsked), builder.getInt64(1)),
        &fork, &alone, &together);
    builder.SetInsertPoint(alone);
    strategy::plainLoop.carryOut(unit, builder, fork);
    builder.SetInsertPoint(together);
  }
  carryOut(unit, builder, fork);
}

} // namespace

const RegionStrategy strategy::loopInGang{
    Shape::Cpu, "a loop whose iterations run 16 at a time, in vectors", objectToLoop, carryOutLoop};

const RegionStrategy strategy::threadsInGangs{Shape::Cpu, "its threads run in step, in vectors",
                                              objectToThreads, carryOut};

} // namespace ompspirv
