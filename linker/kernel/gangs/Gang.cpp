#include "kernel/gangs/Gang.h"

#include "support/Optimiser.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace ompspirv {
namespace {

bool hasVolatileStores(Function &function) {
  return any_of(instructionsOf<StoreInst>(function), std::mem_fn(&StoreInst::isVolatile));
}

/// Lanes interleave, and idle ones compute with any values, so promises about one thread lapse.
void dropPromises(Function &function) {
  function.setAttributes({});
  for (Instruction *instruction : instructionsOf<Instruction>(function)) {
    if (isa<AssumeInst, NoAliasScopeDeclInst>(instruction) ||
        is_contained({primitive::regionSize.name, primitive::loopSize.name},
                     calleeName(instruction))) {
      instruction->eraseFromParent();
      continue;
    }
    for (const unsigned kind : {LLVMContext::MD_noalias, LLVMContext::MD_access_group})
      instruction->setMetadata(kind, nullptr);
  }
}

/// Spells sums as sums, so that few rules can follow how they vary from lane to lane.
void spellOutSums(Function &function) {
  for (Instruction *old : instructionsOf<Instruction>(function)) {
    IRBuilder<> builder(old);
    if (const auto *bits = dyn_cast<PossiblyDisjointInst>(old); bits && bits->isDisjoint())
      replaceInstruction(old, builder.CreateAdd(old->getOperand(0), old->getOperand(1)));
    else if (isa<ZExtInst>(old) && old->hasNonNeg())
      replaceInstruction(old, builder.CreateSExt(old->getOperand(0), old->getType()));
    else if (isa<GetElementPtrInst>(old))
      replaceInstruction(old,
                         builder.CreatePtrAdd(old->getOperand(0),
                                              emitGEPOffset(&builder, old->getDataLayout(), old,
                                                            /*NoAssumptions=*/true)));
  }
}

} // namespace

SmallVector<CallInst *> warpOperationsIn(Function &function) {
  return filter_to_vector(instructionsOf<CallInst>(function), isWarpOperation);
}

bool isHarmless(const BasicBlock &block) {
  return all_of(block, [](const Instruction &each) {
    return isa<PHINode, BranchInst>(each) ||
           (!each.mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(&each));
  });
}

bool needsNoMasks(const Loop &loop, const DominatorTree &tree) {
  const BasicBlock *latch = loop.getLoopLatch();
  return loop.isInnermost() && latch != nullptr && loop.getExitingBlock() == latch &&
         all_of(loop.blocks(), [&](const BasicBlock *block) {
           return tree.dominates(block, latch) || isHarmless(*block);
         });
}

Gang::Gang(const Unit &unit, const CallInst &fork, Allocator allocate)
    : unit(unit), fork(fork), isWholeTeam(fork.hasFnAttr(attribute::anonymous)),
      isWarp(!warpOperationsIn(*fork.getCalledFunction()).empty() ||
             (!isWholeTeam && hasVolatileStores(*fork.getCalledFunction()))),
      width(isWarp ? maxLanes : vectorLanes) {
  ValueToValueMapTy map;
  Function *copy = CloneFunction(fork.getCalledFunction(), map);
  Type *word = Type::getInt32Ty(copy->getContext());
  function = moveBody(*copy, copy->getReturnType(), {word, word});
  copy->eraseFromParent();
  dropPromises(*function);
  for (CallInst *barrier : callsIn(*function, primitive::barrier))
    if (isWholeTeam)
      barrier->eraseFromParent();
    else
      hasBarriers = true;
  if (!outlineSections(*this)) {
    objection = "its threads must finish a reduction one at a time";
    return;
  }
  if (!structure(*function)) {
    objection = "its branches are too tangled for vectors";
    return;
  }
  spellOutSums(*function);
  bindThread();
  placeLocals(*this, allocate);
}

Gang::~Gang() {
  function->eraseFromParent();
  for (Function *section : sections)
    if (section->use_empty())
      section->eraseFromParent();
}

void Gang::bindThread() {
  IRBuilder<> builder(&*function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  lane =
      builder.Insert(BinaryOperator::CreateAdd(builder.getInt32(0), builder.getInt32(0)), "lane");
  // The mask changes nothing, and shows that a thread's number cannot wrap round.
  Value *first = builder.CreateAnd(builder.CreateShl(number(), Log2_32(width)), maxTeamThreads - 1);
  Value *thread = isWholeTeam ? lane : builder.CreateAdd(first, lane);
  Value *size = isWholeTeam ? builder.getInt32(width) : cast<Value>(threads());
  // They are calls until `lower-forks` makes parameters of them.
  for (const auto &[name, value] :
       {std::pair<StringRef, Value *>{primitive::threadNumber, thread},
        std::pair<StringRef, Value *>{primitive::teamSize, size},
        std::pair<StringRef, Value *>{primitive::lanesInStep, builder.getInt32(1)}}) {
    for (CallInst *call : callsIn(*function, name))
      replaceInstruction(call, value);
    for (auto [parameter, argument] : zip(function->args(), fork.args()))
      if (calleeName(argument) == name)
        parameter.replaceAllUsesWith(value);
  }
}

unsigned Gang::mostGangs() const {
  return isWholeTeam ? 1 : divideCeil(unit.variant.maxThreads, width);
}

bool Gang::isInTeamMemory(const Value *pointer) const {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  return all_of(objects, [this](const Value *object) {
    if (const auto *parameter = dyn_cast<Argument>(object))
      object = getUnderlyingObject(fork.getArgOperand(parameter->getArgNo()), /*MaxLookup=*/0);
    return calleeName(object) == primitive::teamArea;
  });
}

} // namespace ompspirv
