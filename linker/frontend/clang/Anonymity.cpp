#include "frontend/clang/Anonymity.h"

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

class LoopFunction {
public:
  LoopFunction(Function &body, CallInst *count)
      : body(body), count(count), tree(body), loops(tree) {
    for (CallInst *call : instructionsOf<CallInst>(body))
      if (isReduction(call)) {
        for (const Value *element :
             storedElements(call, call->getArgOperand(reductionListIndex(call))))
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
    const StringRef name = calleeName(&instruction);
    return (name.starts_with("__kmpc_") && name != ParallelCall::name) ||
           isIterationCount(&instruction) || isa<AssumeInst, NoAliasScopeDeclInst>(instruction);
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

/// What the instruction does, for the user.
std::string describeObserver(const Instruction &observer) {
  const StringRef name = calleeName(&observer);
  if (name.empty())
    return isa<CallInst>(observer) ? "calls through a pointer" : "may wait for another thread";
  if (name.starts_with("__"))
    return "holds a construct that its threads take part in";
  return "calls " + readableName(name);
}

} // namespace

Observers::Observers(Module &module) {
  FunctionSet direct;
  for (Function &function : module)
    if (find(function, nullptr))
      direct.insert(&function);
  observing = withCallers(direct);
}

std::optional<std::string> Observers::find(const Function &function,
                                           const Instruction *except) const {
  for (const Instruction &instruction : instructions(function))
    if (const auto *call = dyn_cast<CallInst>(&instruction);
        &instruction != except &&
        ((observesThreads(instruction) && !isAnonymousFork(instruction)) ||
         (call != nullptr && observing.contains(call->getCalledFunction()))))
      return describeObserver(instruction);
  return std::nullopt;
}

bool markIfOnlyALoop(CallInst *count) {
  const LoopFunction analysis(*count->getFunction(), count);
  if (!analysis.isOnlyALoop())
    return false;
  analysis.markLoop();
  return true;
}

bool isAnonymousFork(const Instruction &instruction) {
  return calleeName(&instruction) == ParallelCall::name &&
         ParallelCall{const_cast<CallInst *>(cast<CallInst>(&instruction))}.body()->hasFnAttribute(
             attribute::anonymous);
}

CallInst *findIterationCount(Function &function) {
  const auto all = instructions(function);
  const auto found = find_if(all, [](const Instruction &each) { return isIterationCount(&each); });
  return found != all.end() ? cast<CallInst>(&*found) : nullptr;
}

} // namespace ompspirv
