// Lets the strategy for teams reshape the kernel before memory is placed, and settles what the
// runtime left open until there was a plan.
#include "kernel/memory/Memory.h"

#include <llvm/Analysis/InstructionSimplify.h>

namespace ompspirv {

void prepareTeams(Unit &unit) {
  const TeamStrategy *teams = unit.plan.teams.strategy;
  if (teams == nullptr)
    throw Error("internal error: the kernel has no plan for its teams");
  if (teams->prepare != nullptr)
    teams->prepare(unit);
  Variant &variant = unit.variant;
  if (unit.plan.hasGangs())
    variant.teamAreaBytes = gangMarginBytes;
  if (unit.plan.has(strategy::threadsInGangs) && variant.preferredThreads == 0)
    variant.preferredThreads = std::min(variant.maxThreads, maxLanes);

  Module &module = *unit.module;
  FunctionSet settled;
  for (CallInst *question : callsTo(module, primitive::packsTeams)) {
    settled.insert(question->getFunction());
    replaceAndRecursivelySimplify(
        question, ConstantInt::getBool(question->getType(), unit.plan.lanes != nullptr));
  }
  for (Function *function : settled)
    removeUnreachableBlocks(*function);
  // What is left of these was computed ahead of a branch that has gone.
  for (const StringRef name : {primitive::teamLanes.name, primitive::teamsInGroup.name})
    for (CallInst *call : callsTo(module, name))
      replaceInstruction(call, ConstantInt::get(call->getType(), 1));
}

} // namespace ompspirv
