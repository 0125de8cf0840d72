// Most regions are one loop that does the same however many threads share it. Such a region needs
// no threads at all in the CPU shape, and its kernel can be launched in whatever size is fastest.
//
// That needs two things. OpenMP must leave open which thread runs an iteration, so that one may run
// them all. And a thread that gets none must leave no trace.
#include "frontend/clang/Anonymity.h"
#include "frontend/clang/Clang.h"

namespace ompspirv {
namespace {

/// The region's own end is a barrier already.
void dropClosingBarrier(Function &body) {
  for (CallInst *barrier : callsIn(body, "__kmpc_barrier")) {
    const Instruction *next = barrier->getNextNode();
    for (unsigned steps = 0; steps < 4 && isa<BranchInst>(next) && next->getNumSuccessors() == 1;
         ++steps)
      next = &next->getSuccessor(0)->front();
    if (isa<ReturnInst>(next))
      barrier->eraseFromParent();
  }
}

/// The functions in which a program can know how many threads a region without `num_threads` gets.
FunctionSet findKnownTeamSizes(Program &program) {
  // Under a higher limit, no two iterations of a loop share a thread whatever the team's size.
  constexpr uint32_t tellingLimit = 32;
  FunctionSet askers =
      directCallers(*program.module, {"omp_set_num_threads", "omp_get_num_threads",
                                      "omp_get_max_threads", "omp_get_thread_limit"});
  for (size_t next = 0; next < askers.size(); ++next)
    for (User *user : askers[next]->users())
      if (auto *callOrFork = dyn_cast<CallInst>(user))
        askers.insert(callOrFork->getFunction());
  FunctionSet kernels;
  for (const KernelSource &kernel : program.kernels)
    if (kernel.threadBound < tellingLimit || askers.contains(kernel.entry))
      kernels.insert(kernel.entry);
  return withCallees(kernels);
}

/// Whether the program is promised which iterations share a thread.
bool isScheduleKnown(ParallelCall fork, const FunctionSet &knownTeamSizes) {
  const auto *threads = dyn_cast<ConstantInt>(fork.threads());
  return fork.body()->hasFnAttribute(writtenSchedule) &&
         (threads == nullptr || !threads->isMinusOne() || knownTeamSizes.contains(fork.body()));
}

/// Marks the loop and gives nothing, if the region is anonymous. Otherwise says why it is not.
std::optional<std::string> markIfAnonymous(ParallelCall fork, const Observers &observers,
                                           const FunctionSet &knownTeamSizes) {
  Function &body = *fork.body();
  CallInst *count = findIterationCount(body);
  if (count == nullptr)
    return "it is not a loop with the default schedule";
  if (const std::optional<std::string> observer = observers.find(body, count))
    return "it " + *observer;
  if (isScheduleKnown(fork, knownTeamSizes))
    return "its schedule and number of threads say which iterations share a thread";
  if (!markIfOnlyALoop(count))
    return "each thread has effects or state outside the loop";
  return std::nullopt;
}

} // namespace

void findAnonymousRegions(Program &program) {
  const SmallVector<CallInst *> forks = callsTo(*program.module, ParallelCall::name);
  for (CallInst *fork : forks)
    dropClosingBarrier(*ParallelCall{fork}.body());
  const FunctionSet knownTeamSizes = findKnownTeamSizes(program);
  // A region inside a region has one thread. If it cannot tell, it does not hinder the outer one.
  std::optional<Observers> observers;
  for (bool hasFoundInner = true; std::exchange(hasFoundInner, false);) {
    observers.emplace(*program.module);
    for (CallInst *fork : forks) {
      Function &body = *ParallelCall{fork}.body();
      if (body.hasFnAttribute(attribute::anonymous))
        continue;
      if (const auto reason = markIfAnonymous({fork}, *observers, knownTeamSizes)) {
        body.addFnAttr(attribute::whyNotAnonymous, *reason);
        continue;
      }
      body.removeFnAttr(attribute::whyNotAnonymous);
      body.addFnAttr(attribute::anonymous);
      hasFoundInner |= !body.hasFnAttribute(attribute::combined);
    }
  }

  FunctionSet freeTeams;
  for (CallInst *fork : forks)
    if (isAnonymousFork(*fork) && ParallelCall{fork}.body()->hasFnAttribute(attribute::combined) &&
        callsIn(*fork->getFunction(), ParallelCall::name).size() == 1 &&
        !observers->find(*fork->getFunction(), fork))
      freeTeams.insert(fork->getFunction());
  freeTeams = withCallers(freeTeams);
  for (KernelSource &kernel : program.kernels)
    kernel.freeGeometry = kernel.onlyForks && freeTeams.contains(kernel.entry);
}

} // namespace ompspirv
