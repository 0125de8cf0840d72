// Most regions are one loop that does the same however many threads share it. Such a region needs
// no threads at all in the CPU shape, and its kernel can be launched in whatever size is fastest.
//
// That needs two things. OpenMP must leave open which thread runs an iteration, so that one may run
// them all. And a thread that gets none must leave no trace.
#include "frontend/clang/Clang.h"
#include "ir/Polls.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace ompspirv {
namespace {

bool isReduction(const Value *value) {
  return calleeName(value).starts_with("__kmpc_nvptx_") && calleeName(value).contains("_reduce_");
}

/// Whether the result can depend on which thread or team runs the instruction, or on their number.
bool observesThreads(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (call == nullptr)
    return isPoll(instruction);
  const StringRef name = calleeName(call);
  static constexpr std::array<StringLiteral, 9> harmless{
      "__kmpc_global_thread_num",      "__kmpc_for_static_fini",
      "__kmpc_distribute_static_fini", "__kmpc_reduction_get_fixed_buffer",
      "omp_is_initial_device",         "omp_get_device_num",
      "omp_get_num_devices",           "omp_get_initial_device",
      "__kmpc_push_proc_bind"};
  if (name.empty())
    return true;
  if (!cast<Function>(call->getCalledOperand())->isDeclaration() || isReduction(call) ||
      is_contained(harmless, name))
    return false;
  return name.starts_with("omp") || name.starts_with("__kmpc_") || name.starts_with("llvm_omp_") ||
         name.starts_with("__atomic_") || name == primitive::teamVariable || isIterationCount(call);
}

class RegionBody {
public:
  RegionBody(Function &body, CallInst *count) : body(body), count(count), tree(body), loops(tree) {
    for (CallInst *call : instructionsOf<CallInst>(body))
      if (isReduction(call)) {
        for (const Value *element : storedElements(call, call->getArgOperand(2)))
          reduced.insert(getUnderlyingObject(element));
        noteGuard(call);
      }
    for (User *user : count->getArgOperand(0)->users())
      if (isa<LoadInst>(user))
        noteGuard(user);
  }

  /// Programs that carry a firstprivate variable from one iteration to the next often count on an
  /// even split, though nothing promises one. They keep their threads too.
  [[nodiscard]] bool isOnlyALoop() const {
    DenseSet<const Value *> setBefore;
    DenseSet<const Value *> setInside;
    DenseSet<const Value *> initialised;
    for (Instruction &instruction : instructions(body)) {
      if (!instruction.mayWriteToMemory() || isBookkeeping(instruction))
        continue;
      const Value *local = writtenLocal(instruction);
      if (isInLoop(instruction)) {
        setInside.insert(local);
        continue;
      }
      if (isGuarded(instruction))
        continue;
      if (local == nullptr ||
          (reduced.contains(local) && !initialisesReduction(instruction, local, initialised)))
        return false;
      if (!tree.dominates(count, &instruction))
        setBefore.insert(local);
    }
    return none_of(setBefore, [&](const Value *local) {
      return setInside.contains(local) && !reduced.contains(local) &&
             !is_contained(count->args(), local);
    });
  }

  void markLoop() const {
    for (User *test : count->users())
      if (Loop *loop = loops.getLoopFor(cast<Instruction>(test)->getParent()))
        addStringMetadataToLoop(loop, attribute::sharedOut, 1);
  }

private:
  static bool isBookkeeping(const Instruction &instruction) {
    return calleeName(&instruction).starts_with("__kmpc_") || isIterationCount(&instruction) ||
           isa<AssumeInst, NoAliasScopeDeclInst>(instruction);
  }

  /// Whatever else a thread writes to a reduction variable outside the loop is added to the result.
  /// The loop's own variables are set up between its `is last` flag and its start, where no code of
  /// the user's stands. One of the whole region gets a single constant.
  bool initialisesReduction(const Instruction &write, const Value *variable,
                            DenseSet<const Value *> &initialised) const {
    if (isPotentiallyReachable(count, &write, nullptr, &tree, &loops))
      return false;
    const bool isFirst = initialised.insert(variable).second;
    return (isFirst && isa<StoreInst>(write) && isa<Constant>(write.getOperand(0))) ||
           any_of(count->getArgOperand(0)->users(), [&](const User *user) {
             return isa<StoreInst>(user) && tree.dominates(user, &write);
           });
  }

  /// What one thread alone does: update a reduction's original, or copy a lastprivate value out.
  void noteGuard(Value *flag) {
    for (User *test : flag->users())
      for (User *user : test->users())
        if (auto *branch = dyn_cast<BranchInst>(user))
          guarded.push_back(branch->getSuccessor(0));
  }

  [[nodiscard]] bool isGuarded(const Instruction &instruction) const {
    return any_of(guarded, [&](const BasicBlock *block) {
      return tree.dominates(block, instruction.getParent());
    });
  }

  [[nodiscard]] bool isInLoop(const Instruction &instruction) const {
    const Loop *loop = loops.getLoopFor(instruction.getParent());
    return loop != nullptr && !loop->getOutermostLoop()->contains(count) &&
           any_of(count->users(), [loop](const User *test) {
             return loop->getOutermostLoop()->contains(cast<Instruction>(test));
           });
  }

  [[nodiscard]] const Value *writtenLocal(const Instruction &instruction) const {
    const auto *call = dyn_cast<CallInst>(&instruction);
    const Value *address = call != nullptr && !call->arg_empty()
                               ? call->getArgOperand(0)
                               : getLoadStorePointerOperand(&instruction);
    if (address == nullptr || !address->getType()->isPointerTy())
      return nullptr;
    const Value *object = getUnderlyingObjectAggressive(address);
    // Of calls, only a reduction variable's constructor is taken on trust.
    const bool isPlain = call == nullptr || isa<MemIntrinsic>(call) || reduced.contains(object);
    return isa<AllocaInst>(object) && isPlain ? object : nullptr;
  }

  Function &body;
  CallInst *count;
  DominatorTree tree;
  LoopInfo loops;
  DenseSet<const Value *> reduced;
  SmallVector<const BasicBlock *> guarded;
};

/// The first instruction, other than `except`, through which the function observes threads.
const Instruction *findObserver(const Function &function, const FunctionSet &observers,
                                const Instruction *except) {
  for (const Instruction &instruction : instructions(function))
    if (const auto *call = dyn_cast<CallInst>(&instruction);
        &instruction != except &&
        (observesThreads(instruction) ||
         (call != nullptr && observers.contains(call->getCalledFunction()))))
      return &instruction;
  return nullptr;
}

/// What the instruction does, for the user.
std::string describeObserver(const Instruction &observer) {
  const StringRef name = calleeName(&observer);
  if (name.empty())
    return isa<CallInst>(observer) ? "calls through a pointer" : "may wait for another thread";
  if (name.starts_with("__"))
    return "holds a construct that its threads take part in";
  return "calls " + readableName(name);
}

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
std::optional<std::string> markIfAnonymous(ParallelCall fork, const FunctionSet &observers,
                                           const FunctionSet &knownTeamSizes) {
  Function &body = *fork.body();
  const SmallVector<CallInst *> calls = instructionsOf<CallInst>(body);
  const auto *count = find_if(calls, isIterationCount);
  if (count == calls.end())
    return "it is not a loop with the default schedule";
  if (const Instruction *observer = findObserver(body, observers, *count))
    return "it " + describeObserver(*observer);
  if (isScheduleKnown(fork, knownTeamSizes))
    return "its schedule and number of threads say which iterations share a thread";
  const RegionBody analysis(body, *count);
  if (!analysis.isOnlyALoop())
    return "each thread has effects or state outside the loop";
  analysis.markLoop();
  return std::nullopt;
}

} // namespace

void findAnonymousRegions(Program &program) {
  const SmallVector<CallInst *> forks = callsTo(*program.module, ParallelCall::name);
  for (CallInst *fork : forks)
    dropClosingBarrier(*ParallelCall{fork}.body());
  FunctionSet observers;
  for (Function &function : *program.module)
    if (findObserver(function, {}, nullptr) != nullptr)
      observers.insert(&function);
  observers = withCallers(observers);

  const FunctionSet knownTeamSizes = findKnownTeamSizes(program);
  FunctionSet freeTeams;
  for (CallInst *fork : forks) {
    Function &body = *ParallelCall{fork}.body();
    if (const auto reason = markIfAnonymous({fork}, observers, knownTeamSizes)) {
      body.addFnAttr(attribute::whyNotAnonymous, *reason);
      continue;
    }
    body.addFnAttr(attribute::anonymous);
    if (body.hasFnAttribute(attribute::combined) &&
        findObserver(*fork->getFunction(), observers, fork) == nullptr)
      freeTeams.insert(fork->getFunction());
  }
  freeTeams = withCallers(freeTeams);
  for (KernelSource &kernel : program.kernels)
    kernel.freeGeometry = kernel.onlyForks && freeTeams.contains(kernel.entry);
}

} // namespace ompspirv
