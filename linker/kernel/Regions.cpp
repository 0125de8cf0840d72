#include "kernel/Regions.h"

#include "kernel/Memory.h"
#include "kernel/Suspension.h"

#include <llvm/Transforms/Utils/Cloning.h>

namespace ompspirv {
namespace {

void note(Unit &unit, StringRef text) {
  if (!StringRef(unit.mode).contains(text))
    unit.mode += (", " + text).str();
}

SmallVector<Value *> argumentsFor(const CallInst &fork, Value *thread, Value *size) {
  SmallVector<Value *> arguments(fork.args());
  for (Value *&argument : arguments) {
    const StringRef name = calleeName(argument);
    argument = name == primitive::threadNumber ? thread
               : name == primitive::teamSize   ? size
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

/// Inlines one of the runtime's schedulers at the builder, with the region as its step.
void schedule(Unit &unit, IRBuilderBase &builder, const CallInst &fork, StringRef scheduler,
              Value *size) {
  const bool resumes = scheduler.starts_with("resume");
  Function *callee =
      resumes ? createStep(unit, *fork.getCalledFunction()) : fork.getCalledFunction();
  inlineCall(emitCall(builder, unit.extractor.import(("__omp_spirv_" + scheduler).str()), size));
  for (CallInst *step : callsIn(*unit.entry, primitive::step)) {
    SmallVector<Value *> arguments = argumentsFor(fork, step->getArgOperand(1), size);
    if (resumes)
      append_range(arguments, step->args());
    IRBuilder<> atStep(step);
    CallInst *call = emitCall(atStep, callee, arguments);
    replaceInstruction(step, call);
    inlineCall(call);
  }
}

Value *emitTeamSize(Unit &unit, IRBuilderBase &builder, Value *request) {
  Function *granted = unit.extractor.import("__omp_spirv_granted_threads");
  forceInlining(*granted);
  return emitCall(builder, granted, request);
}

bool calls(const CallInst &fork, StringRef primitive) {
  return !callsIn(*fork.getCalledFunction(), primitive).empty();
}

/// A thread for each work-item, and the group's own barriers.
void runAsGroup(Unit &unit, IRBuilderBase &builder, const CallInst &fork) {
  Value *thread = emitCall(builder, primitive::workItem, builder.getInt32Ty());
  Value *size = emitTeamSize(unit, builder, builder.getInt32(0));
  inlineCall(emitCall(builder, fork.getCalledFunction(), argumentsFor(fork, thread, size)));
}

} // namespace

void runRegionOnCpu(Unit &unit, CallInst *fork) {
  IRBuilder<> builder(fork);
  if (fork->hasFnAttr(attribute::anonymous) && !calls(*fork, primitive::yield)) {
    note(unit, "plain loop");
    inlineCall(emitCall(builder, fork->getCalledFunction(),
                        argumentsFor(*fork, builder.getInt32(0), builder.getInt32(1))));
  } else {
    const bool waits = calls(*fork, primitive::barrier) || calls(*fork, primitive::yield);
    note(unit, waits ? "resumable threads" : "threads in turn");
    schedule(unit, builder, *fork, waits ? "resume_in_turn" : "run_in_turn",
             emitTeamSize(unit, builder, ForkSize(fork).request));
  }
  fork->eraseFromParent();
}

void runRegionOnGpu(Unit &unit, CallInst *fork) {
  IRBuilder<> builder(fork);
  Value *request = ForkSize(fork).request;
  const auto *constant = dyn_cast<ConstantInt>(request);
  const bool fillsGroup =
      constant != nullptr && (constant->isZero() || constant->uge(unit.variant.maxThreads));
  const bool hasBarriers = calls(*fork, primitive::barrier);
  if (calls(*fork, primitive::yield) || (hasBarriers && fork->hasFnAttr(attribute::mayStop))) {
    note(unit, "resumable threads");
    schedule(unit, builder, *fork, "resume_together", emitTeamSize(unit, builder, request));
  } else if (fillsGroup) {
    note(unit, hasBarriers ? "group barriers" : "no barriers");
    runAsGroup(unit, builder, *fork);
  } else if (!hasBarriers) {
    note(unit, "no barriers");
    schedule(unit, builder, *fork, "run_together", emitTeamSize(unit, builder, request));
  } else {
    note(unit, "group barriers if the team fills the group");
    Value *size = emitTeamSize(unit, builder, request);
    Instruction *fills = nullptr;
    Instruction *fallsShort = nullptr;
    SplitBlockAndInsertIfThenElse(
        builder.CreateICmpEQ(size, emitTeamSize(unit, builder, builder.getInt32(0))), fork, &fills,
        &fallsShort);
    builder.SetInsertPoint(fills);
    runAsGroup(unit, builder, *fork);
    builder.SetInsertPoint(fallsShort);
    schedule(unit, builder, *fork, "resume_together", size);
  }
  fork->eraseFromParent();
}

} // namespace ompspirv
