// Lets the strategy for teams reshape the kernel before memory is placed, and settles what the
// runtime left open until there was a plan.
#include "kernel/Unit.h"

#include <llvm/Analysis/InstructionSimplify.h>

namespace ompspirv {

void prepareTeams(Unit &unit) {
  const TeamStrategy *strategy = unit.plan.teams.strategy;
  if (strategy == nullptr)
    throw Error("internal error: the kernel has no plan for its teams");
  if (strategy->prepare != nullptr)
    strategy->prepare(unit);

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
