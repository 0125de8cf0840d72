// Waiting for a small kernel costs more than running it. This lets a directive return while its
// work is still queued, wherever the thread meets another directive before anything that could
// tell: a clock, another library, another thread. A wait goes where no such directive lies ahead
// any more, which for a time loop is its exit.
//
// Plain loads and stores do not count, since the runtime waits by itself for work that could touch
// the host's memory. It also waits before it leaves a region to the host or to another device.
#include "host/HostPasses.h"
#include "host/Observers.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <list>

namespace ompspirv {
namespace {

using namespace llvm;

/// The form of a directive's entry point that runs after queued work, and may add to it.
StringRef queueingEntryPoint(const Function &function) {
  return StringSwitch<StringRef>(function.isDeclaration() ? function.getName() : "")
      .Case("__tgt_target_kernel", "__tgt_spirv_queue_kernel")
      .Case("__tgt_target_data_begin_mapper", "__tgt_spirv_queue_data_begin")
      .Case("__tgt_target_data_end_mapper", "__tgt_spirv_queue_data_end")
      .Case("__tgt_target_data_update_mapper", "__tgt_spirv_queue_data_update")
      .Default("");
}

bool canBeCopied(const Function &function) {
  return canSeeInto(function) && !function.hasOptNone() &&
         none_of(function, [](const BasicBlock &block) { return block.hasAddressTaken(); }) &&
         none_of(instructions(function), [](const Instruction &instruction) {
           const auto *call = dyn_cast<CallBase>(&instruction);
           return call != nullptr && (call->isInlineAsm() || call->cannotDuplicate());
         });
}

/// Only a function's private copy may start and end with work queued, since all its callers are
/// known to allow for that.
enum class Callers : uint8_t { Unknown, Queueing };

class Queueing;

/// Where in one function work may be queued, and where that is of use.
class Paths {
public:
  Paths(Queueing &queueing, Function &function, Callers callers, bool followsEveryCall);

  [[nodiscard]] bool startsWithDirective() const {
    return leadsToDirective.contains(&function.getEntryBlock());
  }
  void rewrite();

private:
  /// An instruction that matters here.
  struct Step {
    Instruction *instruction;
    bool isDirective; ///< Or a call that leads to one. Otherwise it is an observer.
  };

  /// Whether a directive can come before any observer, from this step of the block on.
  [[nodiscard]] bool directiveLiesAhead(const BasicBlock &block, size_t step) const;
  [[nodiscard]] bool endsQueued(const BasicBlock &block) const;
  void findBlocksThatLeadToDirectives();
  void findBlocksThatStartQueued();
  void waitBefore(BasicBlock::iterator place) const;

  Queueing &queueing;
  Function &function;
  Callers callers;
  DenseMap<const BasicBlock *, SmallVector<Step, 2>> steps;
  DenseSet<const BasicBlock *> leadsToDirective;
  DenseSet<const BasicBlock *> startsQueued;
};

class Queueing {
public:
  explicit Queueing(Module &module) : module(module), observers(module) {}

  void run() {
    SetVector<Function *> functions;
    for (Function &function : module)
      if (!queueingEntryPoint(function).empty())
        functions.insert(&function);
    for (size_t index = 0; index < functions.size(); ++index)
      for (User *user : functions[index]->users())
        if (auto *call = dyn_cast<CallBase>(user))
          functions.insert(call->getFunction());
    reachDirectives.insert_range(functions);
    functions.remove_if([](const Function *each) { return each->empty() || each->hasOptNone(); });

    // Copies are made of unchanged functions, so all plans come before the first change.
    for (Function *function : functions)
      plans.push_back(std::make_unique<Paths>(*this, *function, Callers::Unknown, false));
    for (Function *function : copied)
      planCopyOf(*function);
    for (const std::unique_ptr<Paths> &plan : plans)
      plan->rewrite();
    removeUnused();
  }

  /// Whether calling a copy of this function can keep the queue going.
  bool isWorthCopying(Function &function) {
    if (!reachDirectives.contains(&function))
      return false;
    // A function that calls itself finds "no" here.
    if (const auto [known, isNew] = worthCopying.try_emplace(&function, false); !isNew)
      return known->second;
    const bool worth = canBeCopied(function) &&
                       Paths(*this, function, Callers::Unknown, true).startsWithDirective();
    return worthCopying[&function] = worth;
  }

  void wantCopyOf(Function &function) {
    if (copies.try_emplace(&function).second)
      copied.push_back(&function);
  }

  void makeQueueing(CallBase &call) {
    Function &callee = *call.getCalledFunction();
    if (const StringRef name = queueingEntryPoint(callee); !name.empty())
      call.setCalledFunction(
          module.getOrInsertFunction(name, callee.getFunctionType(), callee.getAttributes()));
    else
      call.setCalledFunction(copies.lookup(&callee));
  }

  Module &module;
  Observers observers;

private:
  void planCopyOf(Function &function) {
    ValueToValueMapTy unused;
    Function *copy = copies[&function] = CloneFunction(&function, unused);
    copy->setName(function.getName() + ".queued");
    copy->setLinkage(GlobalValue::InternalLinkage);
    copy->setComdat(nullptr);
    plans.push_back(std::make_unique<Paths>(*this, *copy, Callers::Queueing, true));
  }

  void removeUnused() {
    // Callers come before their callees here.
    for (Function *function : copied)
      for (Function *version : {function, copies.lookup(function)})
        if (version->hasLocalLinkage() && !version->hasComdat() && version->use_empty())
          version->eraseFromParent();
  }

  DenseSet<const Function *> reachDirectives;
  DenseMap<const Function *, bool> worthCopying;
  std::list<Function *> copied; ///< It grows while it is read.
  DenseMap<const Function *, Function *> copies;
  std::vector<std::unique_ptr<Paths>> plans;
};

Paths::Paths(Queueing &queueing, Function &function, Callers callers, bool followsEveryCall)
    : queueing(queueing), function(function), callers(callers) {
  const bool willRewrite = callers == Callers::Queueing || !followsEveryCall;
  for (auto group = scc_begin(&function); !group.isAtEnd(); ++group) {
    // A copy takes time to compile, which only a loop repays.
    const bool followsCalls = followsEveryCall || group.hasCycle();
    for (BasicBlock *block : *group)
      for (Instruction &instruction : *block) {
        auto *call = dyn_cast<CallBase>(&instruction);
        Function *callee =
            call != nullptr && !call->isMustTailCall() ? call->getCalledFunction() : nullptr;
        if (callee != nullptr && !queueingEntryPoint(*callee).empty()) {
          steps[block].push_back({call, true});
        } else if (callee != nullptr && followsCalls && queueing.isWorthCopying(*callee)) {
          steps[block].push_back({call, true});
          if (willRewrite)
            queueing.wantCopyOf(*callee);
        } else if (queueing.observers.includes(instruction)) {
          steps[block].push_back({&instruction, false});
        }
      }
  }
  findBlocksThatLeadToDirectives();
}

bool Paths::directiveLiesAhead(const BasicBlock &block, size_t step) const {
  if (const auto found = steps.find(&block); found != steps.end() && step < found->second.size())
    return found->second[step].isDirective;
  if (isa<ReturnInst>(block.getTerminator()))
    return callers == Callers::Queueing;
  // Whatever throws has waited first.
  return any_of(successors(&block), [&](const BasicBlock *next) {
    return !next->isEHPad() && leadsToDirective.contains(next);
  });
}

bool Paths::endsQueued(const BasicBlock &block) const {
  const auto found = steps.find(&block);
  if (found == steps.end())
    return startsQueued.contains(&block);
  return found->second.back().isDirective && directiveLiesAhead(block, found->second.size());
}

void Paths::findBlocksThatLeadToDirectives() {
  SmallVector<const BasicBlock *> unchecked(make_pointer_range(function));
  while (!unchecked.empty()) {
    const BasicBlock *block = unchecked.pop_back_val();
    if (directiveLiesAhead(*block, 0) && leadsToDirective.insert(block).second)
      append_range(unchecked, predecessors(block));
  }
}

void Paths::findBlocksThatStartQueued() {
  if (callers == Callers::Queueing && startsWithDirective())
    startsQueued.insert(&function.getEntryBlock());
  SmallVector<const BasicBlock *> unchecked(make_pointer_range(function));
  while (!unchecked.empty())
    if (const BasicBlock *block = unchecked.pop_back_val(); endsQueued(*block))
      for (const BasicBlock *next : successors(block))
        if (!next->isEHPad() && leadsToDirective.contains(next) && startsQueued.insert(next).second)
          unchecked.push_back(next);
}

void Paths::waitBefore(BasicBlock::iterator place) const {
  IRBuilder<> builder(&*place);
  builder.CreateCall(queueing.module.getOrInsertFunction("__tgt_spirv_wait", builder.getVoidTy()))
      ->setDoesNotThrow();
}

void Paths::rewrite() {
  findBlocksThatStartQueued();
  // The blocks before which the queue must end, each with the predecessors that may leave one.
  MapVector<BasicBlock *, SmallSetVector<BasicBlock *, 2>> ends;
  for (BasicBlock &block : function) {
    bool leavesQueue = endsQueued(block);
    bool isQueued = startsQueued.contains(&block);
    for (const auto &[index, step] : enumerate(steps.lookup(&block))) {
      const bool staysQueued = step.isDirective && directiveLiesAhead(block, index + 1);
      if (step.isDirective && (isQueued || staysQueued)) {
        queueing.makeQueueing(cast<CallBase>(*step.instruction));
        if (step.instruction->isTerminator())
          leavesQueue = true;
        else if (!staysQueued)
          waitBefore(std::next(step.instruction->getIterator()));
      }
      isQueued = staysQueued;
    }
    for (BasicBlock *next : successors(&block))
      if (leavesQueue && !next->isEHPad() && !leadsToDirective.contains(next))
        ends[next].insert(&block);
  }
  for (const auto &[block, from] : ends)
    waitBefore(SplitBlockPredecessors(block, from.getArrayRef(), ".wait")->getFirstInsertionPt());
  if (callers == Callers::Queueing && !startsWithDirective())
    waitBefore(function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
}

} // namespace

void queueRegions(Module &module) { Queueing(module).run(); }

} // namespace ompspirv
