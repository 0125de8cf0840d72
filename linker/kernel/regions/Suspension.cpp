#include "kernel/regions/Suspension.h"

#include <llvm/Transforms/Utils/Cloning.h>

namespace ompspirv {
namespace {

/// Beyond this many operations, saving a value is cheaper than computing it again.
constexpr unsigned recomputeBudget = 16;

bool isRecomputable(const Value *value, unsigned &budget) {
  const auto *instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr || instruction->getParent()->isEntryBlock())
    return true;
  if (budget == 0 || isa<PHINode, FreezeInst>(instruction) || instruction->mayReadOrWriteMemory() ||
      !isSafeToSpeculativelyExecute(instruction))
    return false;
  --budget;
  return all_of(instruction->operand_values(),
                [&budget](const Value *operand) { return isRecomputable(operand, budget); });
}

void hoist(Value *value) {
  auto *instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr || instruction->getParent()->isEntryBlock())
    return;
  for (Value *operand : instruction->operand_values())
    hoist(operand);
  instruction->moveBefore(
      instruction->getFunction()->getEntryBlock().getTerminator()->getIterator());
}

/// The blocks at whose start the value is still needed.
DenseSet<const BasicBlock *> blocksEnteredLive(const Instruction &value) {
  SmallVector<const BasicBlock *> work;
  for (const Use &use : value.uses()) {
    const auto *phi = dyn_cast<PHINode>(use.getUser());
    work.push_back(phi != nullptr ? phi->getIncomingBlock(use)
                                  : cast<Instruction>(use.getUser())->getParent());
  }
  DenseSet<const BasicBlock *> live;
  while (!work.empty())
    if (const BasicBlock *block = work.pop_back_val();
        block != value.getParent() && live.insert(block).second)
      append_range(work, predecessors(block));
  return live;
}

} // namespace

bool hoistToEntry(Value *value) {
  unsigned budget = recomputeBudget;
  if (!isRecomputable(value, budget))
    return false;
  hoist(value);
  return true;
}

Suspensions saveLiveValues(Function &function, ArrayRef<CallInst *> calls, bool entryRunsAgain) {
  Suspensions result;
  for (CallInst *call : calls)
    result.points.push_back(
        {call, call->getParent()->splitBasicBlock(call->getNextNode(), "resume")});

  const auto isLiveAtAPoint = [&result](const DenseSet<const BasicBlock *> &live) {
    return any_of(result.points,
                  [&](const Suspension &point) { return live.contains(point.resume); });
  };
  // Move what can be computed again to the entry block first. Its operands may then need no saving
  // either.
  if (entryRunsAgain)
    for (Instruction *value : instructionsOf<Instruction>(function))
      if (isLiveAtAPoint(blocksEnteredLive(*value)))
        hoistToEntry(value);

  SmallVector<std::pair<Instruction *, DenseSet<const BasicBlock *>>> saved;
  for (Instruction &value : instructions(function))
    if (!value.getParent()->isEntryBlock())
      if (auto live = blocksEnteredLive(value); isLiveAtAPoint(live))
        saved.emplace_back(&value, std::move(live));

  SmallVector<AllocaInst *> temporaries;
  for (const auto &[value, live] : saved)
    temporaries.push_back(DemoteRegToStack(*value));
  IRBuilder<> builder(function.getContext());
  for (const auto [temporary, value, live] :
       zip(temporaries, make_first_range(saved), make_second_range(saved))) {
    Type *type = temporary->getAllocatedType();
    AllocaInst *slot = createLocal(function, type);
    slot->setMetadata(savedValueNote, value->getMetadata(savedValueNote));
    result.temporaries.insert(temporary);
    for (const Suspension &point : result.points) {
      const bool isLive = live.contains(point.resume);
      // Storing poison costs nothing, and tells register allocation that the slot is free.
      builder.SetInsertPoint(point.call);
      builder.CreateStore(
          isLive ? builder.CreateLoad(type, temporary) : cast<Value>(PoisonValue::get(type)), slot);
      builder.SetInsertPoint(point.resume->begin());
      if (isLive)
        builder.CreateStore(builder.CreateLoad(type, slot), temporary);
    }
  }
  return result;
}

StateMachine makeStateMachine(Function &function, const Suspensions &suspensions,
                              ArrayRef<uint32_t> states) {
  LLVMContext &context = function.getContext();
  BasicBlock *start = function.getEntryBlock().getSingleSuccessor();
  function.getEntryBlock().getTerminator()->eraseFromParent();

  IRBuilder<> builder(BasicBlock::Create(context, "dispatch", &function));
  SwitchInst *dispatch = builder.CreateSwitch(PoisonValue::get(builder.getInt32Ty()), start);
  builder.SetInsertPoint(BasicBlock::Create(context, "suspended", &function));
  PHINode *nextState = builder.CreatePHI(builder.getInt32Ty(), 0);
  for (ReturnInst *exit : instructionsOf<ReturnInst>(function)) {
    nextState->addIncoming(builder.getInt32(threadDone), exit->getParent());
    ReplaceInstWithInst(exit, BranchInst::Create(nextState->getParent()));
  }
  for (const auto [point, state] : zip_equal(suspensions.points, states)) {
    point.call->getParent()->getTerminator()->setSuccessor(0, nextState->getParent());
    nextState->addIncoming(builder.getInt32(state), point.call->getParent());
    dispatch->addCase(builder.getInt32(state), point.resume);
  }
  return {dispatch, nextState};
}

Resumable makeResumable(Function &region, ArrayRef<Type *> ownParameters) {
  ValueToValueMapTy map;
  Function *copy = CloneFunction(&region, map);
  Type *word = Type::getInt32Ty(region.getContext());
  SmallVector<Type *> added{word};
  append_range(added, ownParameters);
  Function *step = moveBody(*copy, word, added);
  copy->eraseFromParent();
  // The threads' steps interleave, which no promise about one call's pointers covers.
  step->setAttributes({});
  step->setConvergent();

  SmallVector<CallInst *> waits = callsIn(*step, primitive::barrier);
  SmallVector<uint32_t> states;
  const size_t barriers = waits.size();
  waits.append(callsIn(*step, primitive::yield));
  for (size_t index = 0; index < waits.size(); ++index)
    states.push_back(threadDone + 2 * index + (index < barriers ? 1 : 2));
  for (NoAliasScopeDeclInst *scope : instructionsOf<NoAliasScopeDeclInst>(*step))
    scope->eraseFromParent();
  for (Instruction &instruction : instructions(*step))
    instruction.setMetadata(LLVMContext::MD_noalias, nullptr);

  isolateEntry(*step);
  const Suspensions suspensions = saveLiveValues(*step, waits, /*entryRunsAgain=*/true);
  const StateMachine machine = makeStateMachine(*step, suspensions, states);
  for (CallInst *wait : waits)
    wait->eraseFromParent();
  machine.dispatch->setCondition(step->getArg(region.arg_size()));
  IRBuilder<> builder(&step->getEntryBlock());
  builder.CreateBr(machine.dispatch->getParent());
  builder.SetInsertPoint(machine.nextState->getParent());
  builder.CreateRet(machine.nextState);

  SmallVector<AllocaInst *> lasting = localsOf(*step);
  erase_if(lasting, [&](AllocaInst *local) { return suspensions.temporaries.contains(local); });
  return {step, machine, lasting};
}

} // namespace ompspirv
