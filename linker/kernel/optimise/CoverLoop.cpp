// A GPU thread usually gets one iteration of a long loop body. The loop round it is then there only
// in case the launch is too small, yet costs many registers, since compilers hoist what they can
// out of it. If the plugin can work out the number of iterations, it launches a thread for each,
// and the loop goes.
#include "kernel/analysis/TripFormula.h"

namespace ompspirv {
namespace {

/// Whether the launch may have any number of groups.
bool canHaveThreadForEach(const Unit &unit, CallInst *fork) {
  const auto isInEntry = [&unit](const CallInst *call) {
    return call->getFunction() == unit.entry;
  };
  // `lastprivate` finds the last iteration's team from the launch's size.
  return unit.plan.regions.front().strategy == &strategy::sharedLoop && !unit.needsFewGroups() &&
         !callsTo(*unit.module, primitive::coversLoop).empty() &&
         callsTo(*unit.module, primitive::teamArea).empty() &&
         callsTo(*unit.module, primitive::threadArea).empty() &&
         !(unit.mayHaveOneThread(fork) && unit.source.mayHaveOneTeam) &&
         none_of(unit.readsOf(LaunchField::Teams), isInEntry);
}

bool cover(Unit &unit) {
  const SmallVector<CallInst *> forks = unit.forks();
  if (!unit.isGpu() || !unit.variant.freeGeometry || unit.variant.iterationsPerThread != 1 ||
      forks.size() != 1 || !canHaveThreadForEach(unit, forks.front()))
    return false;
  CallInst *fork = forks.front();
  std::optional<Formula> formula = findTripFormula(unit, *fork);
  if (!formula)
    return false;
  unit.variant.iterations = std::move(*formula);
  return true;
}

} // namespace

void coverLoop(Unit &unit) {
  Module &module = *unit.module;
  const bool isCovered = cover(unit);
  for (CallInst *note : callsTo(module, primitive::loopSize))
    note->eraseFromParent();
  for (CallInst *question : callsTo(module, primitive::coversLoop))
    replaceInstruction(question, ConstantInt::getBool(question->getType(), isCovered));
  if (isCovered)
    unit.run("function(sccp,instcombine<no-verify-fixpoint>,simplifycfg,jump-threading,"
             "correlated-propagation,loop(indvars,loop-deletion),simplifycfg,"
             "instcombine<no-verify-fixpoint>)");
}

} // namespace ompspirv
