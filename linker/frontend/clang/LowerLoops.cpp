// Clang writes a default worksharing loop as a loop over chunks of one iteration, and `distribute
// parallel for` as a loop of parallel regions. Both become one counted loop a thread, which can be
// unrolled and vectorised and whose counter cannot overflow.
#include "frontend/clang/Clang.h"

#include <llvm/Analysis/LoopInfo.h>

#include <map>

namespace ompspirv {
namespace {

/// Our clang plugin gives a modifier to each static schedule that the program wrote without one.
bool isWritten(LoopInit init) { return (constantArgument(init.call, 2) & scheduleModifiers) != 0; }

bool isCyclic(LoopInit init) {
  const auto *size = dyn_cast<ConstantInt>(init.chunk());
  return init.schedule() == staticChunked && size != nullptr && size->isOne();
}

SmallVector<LoopInit> findInits(Function &function, StringRef prefix) {
  SmallVector<LoopInit> inits;
  for (CallInst *call : instructionsOf<CallInst>(function))
    if (calleeName(call).starts_with(prefix))
      inits.push_back({call});
  return inits;
}

bool isLoadOf(const Value *value, const Value *variable) {
  const auto *load = dyn_cast_or_null<LoadInst>(withoutCasts(value));
  return load != nullptr && load->getPointerOperand() == variable;
}

bool loadsIn(const BasicBlock &block, const Value *variable) {
  return any_of(block, [variable](const Instruction &each) { return isLoadOf(&each, variable); });
}

/// With -ftrapv, clang also checks its own step from a thread's last iteration to the next, which
/// may well pass the largest integer.
void letStepsWrap(LoopInit init) {
  for (User *load : init.stride()->users())
    for (User *step : load->users())
      if (isa<WithOverflowInst>(step))
        for (User *part : make_early_inc_range(step->users()))
          if (part->getType()->isIntegerTy(1))
            replaceInstruction(cast<Instruction>(part), ConstantInt::getFalse(part->getType()));
}

/// Whether the block can leave the loop other than by a trap.
bool endsLoop(const BasicBlock *block, const Loop &loop) {
  return any_of(successors(block), [&loop](const BasicBlock *next) {
    return !loop.contains(next) && !isa<UnreachableInst>(next->getTerminator());
  });
}

/// The test at the top of a loop.
struct LoopTest {
  BranchInst *branch = nullptr;
  BranchInst *backEdge = nullptr;
  bool staysIfTrue = false;

  LoopTest(const Loop &loop, const DominatorTree &tree) {
    BasicBlock *latch = loop.getLoopLatch();
    if (latch == nullptr)
      return;
    backEdge = dyn_cast<BranchInst>(latch->getTerminator());
    for (const DomTreeNode *node = tree.getNode(latch); loop.contains(node->getBlock());
         node = node->getIDom())
      if (endsLoop(node->getBlock(), loop))
        branch = dyn_cast<BranchInst>(node->getBlock()->getTerminator());
    staysIfTrue = branch != nullptr && loop.contains(branch->getSuccessor(0));
  }

  [[nodiscard]] bool isUsual() const {
    return staysIfTrue && backEdge != nullptr && backEdge->isUnconditional();
  }

  void leaveAfterOneIteration() const {
    backEdge->setSuccessor(0, branch->getSuccessor(1));
    backEdge->setMetadata(LLVMContext::MD_loop, nullptr);
  }
};

/// Gives the runtime call that replaces `init`, or null if the loop has an unexpected form.
CallInst *countCyclicLoop(LoopInit init, const KnownFunction &share) {
  Function &function = *init.call->getFunction();
  const DominatorTree tree(function);
  const LoopInfo loops(tree);
  // With `if(simd: ...)` there are two copies of the loop. They share their variables, and in a
  // combined construct each has a call of its own.
  SetVector<Loop *> copies;
  for (User *user : init.stride()->users())
    if (auto *load = dyn_cast<LoadInst>(user); load != nullptr && tree.dominates(init.call, load))
      copies.insert(loops.getLoopFor(load->getParent()));
  SmallVector<LoopTest> outer;
  SmallVector<LoopTest> inner;
  for (const Loop *loop : copies) {
    if (loop == nullptr || loop->contains(init.call))
      return nullptr;
    outer.emplace_back(*loop, tree);
    for (const Loop *child : *loop)
      if (loadsIn(*child->getHeader(), init.upper()))
        inner.emplace_back(*child, tree);
  }
  const auto isUsual = std::mem_fn(&LoopTest::isUsual);
  if (outer.empty() || !all_of(outer, isUsual) || !all_of(inner, isUsual))
    return nullptr;

  IRBuilder<> builder(init.call);
  Type *type = init.chunk()->getType();
  CallInst *count = emitCall(builder, share, init.share());
  AllocaInst *done = createLocal(function, type);
  builder.CreateStore(ConstantInt::get(type, 0), done);
  for (const LoopTest &test : outer) {
    builder.SetInsertPoint(test.branch);
    test.branch->setCondition(builder.CreateICmpULT(builder.CreateLoad(type, done), count));
    builder.SetInsertPoint(test.backEdge);
    builder.CreateStore(
        builder.CreateNUWAdd(builder.CreateLoad(type, done), ConstantInt::get(type, 1)), done);
  }
  for (const LoopTest &test : inner) {
    if (inner.size() == 1)
      outer.front().backEdge->copyMetadata(*test.backEdge, LLVMContext::MD_loop);
    test.branch->setCondition(builder.getTrue());
    test.leaveAfterOneIteration();
  }
  if (isWritten(init))
    function.addFnAttr(writtenSchedule);
  init.call->eraseFromParent();
  return count;
}

bool callsOnlyRuntime(Function &function) {
  return all_of(instructionsOf<CallInst>(function), [](const CallInst *call) {
    return isa<IntrinsicInst>(call) || calleeName(call).starts_with("__kmpc_");
  });
}

/// Spreads the loop over the threads of all teams at once, which needs teams of one size.
bool fuseCombinedLoop(LoopInit init, ParallelCall fork) {
  Function &function = *init.call->getFunction();
  const SmallVector<CallInst *> counts =
      callsIn(*fork.body(), init.pick(service::cyclic32, service::cyclic64));
  const bool isUniform = (isa<Constant>(fork.threads()) && isa<Constant>(fork.condition())) ||
                         callsOnlyRuntime(function);
  const DominatorTree tree(function);
  const LoopInfo loops(tree);
  const Loop *loop = loops.getLoopFor(fork.call->getParent());
  if (counts.size() != 1 || !isUniform || loop == nullptr || loop->contains(init.call))
    return false;
  const LoopTest test(*loop, tree);
  if (!test.isUsual())
    return false;
  test.leaveAfterOneIteration();

  CallInst *count = counts.front();
  IRBuilder<> builder(count);
  replaceInstruction(
      count, emitCall(builder, init.pick(service::combinedThread32, service::combinedThread64),
                      SmallVector<Value *>(count->args())));
  builder.SetInsertPoint(fork.call);
  emitCall(builder, init.pick(service::combinedLast32, service::combinedLast64),
           {init.isLast(), init.lower(), init.upper(), fork.emitRequest(builder)});
  builder.SetInsertPoint(init.call);
  emitCall(builder, init.pick(service::combinedTeam32, service::combinedTeam64), init.share());
  init.call->eraseFromParent();
  fork.body()->addFnAttr(attribute::combined);
  return true;
}

/// For `teams loop` on a line of its own, clang steps from chunk to chunk as if a parallel region
/// ran each, but runs the body just once. Other loops over chunks hold a loop that reads the bound.
bool runsOneIterationOfEachChunk(LoopInit init) {
  const DominatorTree tree(*init.call->getFunction());
  const LoopInfo loops(tree);
  return any_of(init.stride()->users(), [&](const User *user) {
    const Loop *chunks = loops.getLoopFor(cast<Instruction>(user)->getParent());
    return isa<LoadInst>(user) && chunks != nullptr && none_of(*chunks, [&](const Loop *child) {
             return loadsIn(*child->getHeader(), init.upper());
           });
  });
}

Distribution lowerDistribute(LoopInit init) {
  letStepsWrap(init);
  SmallVector<ParallelCall> forks;
  for (CallInst *call : callsIn(*init.call->getFunction(), ParallelCall::name))
    if (const auto arguments = ParallelCall{call}.arguments();
        !arguments.empty() && isLoadOf(arguments.front(), init.lower()))
      forks.push_back({call});

  // That is how clang says that the program named no dist_schedule.
  constexpr uint64_t distributeChunked = 91;
  if (init.schedule() == distributeChunked &&
      calleeName(withoutCasts(init.chunk())) == "__kmpc_get_hardware_num_threads_in_block") {
    auto *size = cast<Instruction>(const_cast<Value *>(withoutCasts(init.chunk())));
    // A chunk of 0 gives each team one block.
    const bool needsChunksOfOne = forks.empty() && runsOneIterationOfEachChunk(init);
    replaceInstruction(size, ConstantInt::get(size->getType(), needsChunksOfOne ? 1 : 0));
    if (forks.size() == 1)
      fuseCombinedLoop(init, forks.front());
    else if (forks.empty())
      countCyclicLoop(init, init.pick(service::distribute32, service::distribute64));
  }
  return forks.empty() ? Distribution::AmongTeams : Distribution::AmongThreads;
}

} // namespace

bool isIterationCount(const Value *value) {
  return is_contained({service::cyclic32.name, service::cyclic64.name, service::distribute32.name,
                       service::distribute64.name, service::spread32.name, service::spread64.name,
                       service::combinedThread32.name, service::combinedThread64.name},
                      calleeName(value));
}

void lowerLoops(Program &program) {
  for (Function &function : *program.module)
    for (const LoopInit init : findInits(function, LoopInit::amongThreads)) {
      letStepsWrap(init);
      if (isCyclic(init))
        countCyclicLoop(init, init.pick(service::cyclic32, service::cyclic64));
    }

  std::map<Distribution, FunctionSet> users;
  for (Function &function : *program.module)
    for (const LoopInit init : findInits(function, LoopInit::amongTeams))
      users[lowerDistribute(init)].insert(&function);
  for (auto &[distribution, functions] : users) {
    const FunctionSet reaching = withCallers(functions);
    for (KernelSource &kernel : program.kernels)
      if (reaching.contains(kernel.entry))
        kernel.description.distribution = distribution;
  }
}

} // namespace ompspirv
