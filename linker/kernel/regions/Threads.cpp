#include "kernel/regions/Threads.h"

#include "kernel/memory/Memory.h"
#include "kernel/regions/Suspension.h"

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

/// Takes the state and the thread's number after the region's own parameters.
Function *createStep(Unit &unit, Function &region) {
  const Resumable step = makeResumable(region, Type::getInt32Ty(region.getContext()));
  Function &function = *step.function;
  // In the GPU shape a work-item's own locals last from step to step, once this is inlined.
  if (!unit.isGpu())
    for (AllocaInst *local : step.lasting) {
      IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      replaceInstruction(
          local, emitThreadAddress(builder, function.getArg(function.arg_size() - 1),
                                   reserveForThreads(unit, sizeOf(*local), local->getAlign())));
    }
  return &function;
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
