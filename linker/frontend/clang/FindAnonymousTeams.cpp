// Finds the kernels that cannot tell how many teams they have, so that the plan may choose.
//
// One kind is a `distribute` loop that forks only anonymous regions. The other has no `teams` at
// all, and only anonymous regions: their loops are shared among the threads of all teams, which
// changes nothing as long as a launch has one.
#include "frontend/clang/Anonymity.h"

namespace ompspirv {
namespace {

/// Clang's function for the region, which the entry point calls.
Function &bodyOf(const KernelSource &kernel) {
  return *instructionsOf<CallInst>(*kernel.entry).back()->getCalledFunction();
}

/// `teams` is a function of its own, and the only one that the region calls.
Function *findTeamsFunction(Function &body) {
  for (const CallInst *call : instructionsOf<CallInst>(body))
    if (calleeName(call).contains("_omp_outlined"))
      return call->getCalledFunction();
  return nullptr;
}

std::optional<std::string> markIfAnonymous(Function &teams, const Observers &observers) {
  CallInst *count = findIterationCount(teams);
  if (count == nullptr || !calleeName(count).starts_with(service::distribute32.name.drop_back(2)))
    return "";
  for (CallInst *fork : callsIn(teams, ParallelCall::name))
    if (!isAnonymousFork(*fork))
      return "a parallel region depends on its threads";
  if (const std::optional<std::string> observer = observers.find(teams, count))
    return "the loop " + *observer;
  if (!markIfOnlyALoop(count))
    return "each team has effects or state outside the loop";
  return std::nullopt;
}

void freeThreadsOf(const KernelSource &kernel) {
  FunctionSet reached;
  reached.insert(kernel.entry);
  for (Function *function : withCallees(reached))
    if (function->hasFnAttribute(attribute::anonymous) &&
        (kernel.threadBound <= 1 || !function->hasFnAttribute(freeThreads)))
      function->addFnAttr(freeThreads, kernel.threadBound <= 1 ? "limited" : "");
}

void spreadIfAlone(const KernelSource &kernel, const Observers &observers) {
  Function &body = bodyOf(kernel);
  const SmallVector<CallInst *> forks = callsIn(body, ParallelCall::name);
  if (forks.empty() || !all_of(forks, [](CallInst *fork) { return isAnonymousFork(*fork); }) ||
      observers.find(body, nullptr))
    return;
  for (CallInst *fork : forks) {
    Function &region = *ParallelCall{fork}.body();
    CallInst *count = findIterationCount(region);
    count->setCalledFunction(declare(*body.getParent(), count->getType()->isIntegerTy(32)
                                                            ? service::spread32
                                                            : service::spread64));
    region.addFnAttr(attribute::spreads);
  }
  freeThreadsOf(kernel);
}

} // namespace

void findAnonymousTeams(Program &program) {
  const Observers observers(*program.module);
  for (KernelSource &kernel : program.kernels) {
    Function *teams = findTeamsFunction(bodyOf(kernel));
    if (teams == nullptr) {
      spreadIfAlone(kernel, observers);
    } else if (const std::optional<std::string> reason = markIfAnonymous(*teams, observers)) {
      kernel.whyTeamsMatter = *reason;
    } else {
      kernel.teamsAreAnonymous = true;
      forceInlining(*teams);
      freeThreadsOf(kernel);
    }
  }
}

} // namespace ompspirv
