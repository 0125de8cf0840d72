#include "kernel/regions/Threads.h"

#include "kernel/memory/Memory.h"
#include "kernel/regions/Suspension.h"

#include <llvm/Transforms/Utils/Cloning.h>

namespace ompspirv {
namespace {

SmallVector<Value *> argumentsFor(const CallInst &fork, ThreadPlace place) {
  SmallVector<Value *> arguments(fork.args());
  for (Value *&argument : arguments) {
    const StringRef name = calleeName(argument);
    argument = name == primitive::threadNumber  ? place.thread
               : name == primitive::teamSize    ? place.teamSize
               : name == primitive::lanesInStep ? place.lanesInStep
                                                : argument;
  }
  return arguments;
}

/// A copy of the region with the parameters (state, thread) added, which runs one thread from that
/// state to its next wait and gives the new state.
Function *createStep(Unit &unit, Function &region) {
  ValueToValueMapTy map;
  Function *copy = CloneFunction(&region, map);
  Type *word = Type::getInt32Ty(region.getContext());
  Function *step = moveBody(*copy, word, {word, word});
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
  machine.dispatch->setCondition(step->getArg(step->arg_size() - 2));
  IRBuilder<> builder(&step->getEntryBlock());
  builder.CreateBr(machine.dispatch->getParent());
  builder.SetInsertPoint(machine.nextState->getParent());
  builder.CreateRet(machine.nextState);

  // In the GPU shape a work-item's own locals last from step to step, once this is inlined.
  if (!unit.isGpu())
    for (AllocaInst *local : localsOf(*step))
      if (!suspensions.temporaries.contains(local)) {
        builder.SetInsertPoint(step->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        replaceInstruction(
            local, emitThreadAddress(builder, step->getArg(step->arg_size() - 1),
                                     reserveForThreads(unit, sizeOf(*local), local->getAlign())));
      }
  return step;
}

/// Inlines the scheduler, and `callee` at each of its steps.
void schedule(Unit &unit, IRBuilderBase &builder, CallInst &fork, const KnownFunction &scheduler,
              Function *callee) {
  Value *size = emitTeamSize(unit, builder, ForkSize(&fork).request);
  inlineCall(emitCall(builder, unit.extractor.import(scheduler), size));
  for (CallInst *step : callsIn(*unit.entry, primitive::step)) {
    SmallVector<Value *> arguments =
        argumentsFor(fork, {step->getArgOperand(1), size, builder.getInt32(1)});
    if (callee != fork.getCalledFunction())
      append_range(arguments, step->args());
    IRBuilder<> atStep(step);
    CallInst *call = emitCall(atStep, callee, arguments);
    replaceInstruction(step, call);
    inlineCall(call);
  }
}

bool calls(const CallInst &fork, StringRef primitive) {
  return !callsIn(*fork.getCalledFunction(), primitive).empty();
}

} // namespace

void runThread(IRBuilderBase &builder, const CallInst &fork, ThreadPlace place) {
  inlineCall(emitCall(builder, fork.getCalledFunction(), argumentsFor(fork, place)));
}

void runOnWholeGroup(Unit &unit, IRBuilderBase &builder, CallInst &fork) {
  Value *thread = emitCall(builder, primitive::workItem);
  Value *size = emitTeamSize(unit, builder, builder.getInt32(0));
  runThread(builder, fork, {thread, size, emitCall(builder, primitive::subGroupSize)});
}

void runWithScheduler(Unit &unit, IRBuilderBase &builder, CallInst &fork,
                      const KnownFunction &scheduler) {
  schedule(unit, builder, fork, scheduler, fork.getCalledFunction());
}

void resumeWithScheduler(Unit &unit, IRBuilderBase &builder, CallInst &fork,
                         const KnownFunction &scheduler) {
  schedule(unit, builder, fork, scheduler, createStep(unit, *fork.getCalledFunction()));
}

Value *emitTeamSize(Unit &unit, IRBuilderBase &builder, Value *request) {
  Function *granted = unit.extractor.import(service::grantedThreads);
  forceInlining(*granted);
  return emitCall(builder, granted, request);
}

void emitGroupBarrier(IRBuilderBase &builder) { emitCall(builder, primitive::groupBarrier); }

Objection objectToNamedThreads(const CallInst &fork) {
  if (fork.hasFnAttr(attribute::anonymous))
    return std::nullopt;
  return fork.getFnAttr(attribute::whyNotAnonymous).getValueAsString().str();
}

Objection objectToBarriers(const CallInst &fork) {
  return calls(fork, primitive::barrier) ? "it has barriers" : Objection();
}

Objection objectToYields(const CallInst &fork) {
  return calls(fork, primitive::yield) ? "a thread may wait for a lock, its turn or a flag"
                                       : Objection();
}

bool threadsCanLeave(const Unit &unit) {
  // With any other strategy, the rest of the group may depend on that work-item.
  return unit.hasWarps() && unit.plan.teams.strategy == &strategy::repeatedSerialPart;
}

Objection objectToUnevenWaits(const Unit &unit, const CallInst &fork) {
  if (calls(fork, primitive::barrier) && fork.hasFnAttr(attribute::mayStop) &&
      !threadsCanLeave(unit))
    return "a thread may fail, as in `assert`, before a barrier";
  return objectToYields(fork);
}

} // namespace ompspirv
