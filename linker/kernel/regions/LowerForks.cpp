// Carries out the plan, which turns the fork/join program into what work-items run.
#include "kernel/HiddenParameters.h"
#include "kernel/memory/Memory.h"
#include "kernel/regions/Threads.h"

namespace ompspirv {
namespace {

void eraseCalls(ArrayRef<CallInst *> calls) {
  for (CallInst *call : calls)
    call->eraseFromParent();
}

} // namespace

void lowerForks(Unit &unit) {
  Module &module = *unit.module;
  passAsParameters(
      module,
      {primitive::threadNumber, primitive::teamSize, primitive::lanesInStep, primitive::teamNumber},
      [&unit](const Function &function) { return &function == unit.entry; });
  // No other thread of the team runs during the serial part.
  eraseCalls(callsIn(*unit.entry, primitive::yield));

  const SmallVector<CallInst *> forks = unit.forks();
  if (unit.plan.teams.strategy == nullptr || unit.plan.regions.size() != forks.size())
    throw Error("internal error: the kernel has no plan for its regions");
  if (const auto carryOut = unit.plan.teams.strategy->carryOut)
    carryOut(unit);
  if (!threadsCanLeave(unit))
    eraseCalls(callsTo(module, primitive::leave));
  for (const auto [fork, choice] : zip(forks, unit.plan.regions)) {
    IRBuilder<> builder(fork);
    choice.strategy->carryOut(unit, builder, *fork);
    fork->eraseFromParent();
  }
  unit.run("globaldce");

  for (const StringRef marker :
       {primitive::regionSize, primitive::teamsMeet, primitive::beginAlone, primitive::endAlone})
    eraseCalls(callsTo(module, marker));
  IRBuilder<> builder(module.getContext());
  for (CallInst *barrier : callsTo(module, primitive::barrier)) {
    builder.SetInsertPoint(barrier);
    emitGroupBarrier(builder);
    barrier->eraseFromParent();
  }
  // What is left picks the area in which the serial part's callees keep large locals.
  for (CallInst *thread : callsTo(module, primitive::threadNumber)) {
    builder.SetInsertPoint(thread);
    replaceInstruction(thread, unit.isGpu() ? emitCall(builder, primitive::workItem)
                                            : cast<Value>(builder.getInt32(0)));
  }
  for (const StringRef name : {primitive::teamSize.name, primitive::lanesInStep.name})
    for (CallInst *size : callsTo(module, name))
      replaceInstruction(size, builder.getInt32(1));
  placeTeamVariables(unit);
  resolveAreas(unit);
}

} // namespace ompspirv
