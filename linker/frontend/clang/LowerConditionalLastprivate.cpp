// For `lastprivate(conditional:)`, clang keeps the latest assignment and its iteration in two
// globals. Every team and every later run of the loop would share them. Here each thread keeps its
// own, and the team compares them when the loop ends.
#include "frontend/clang/Clang.h"

#include <map>

namespace ompspirv {
namespace {

constexpr StringLiteral valuePrefix = "pl_cond_";

/// Clang ends a worksharing loop with a barrier, and then lets the thread that ran the last
/// iteration copy the result out. Gives the branch that picks that thread; null after a `simd`
/// loop, which has none.
BranchInst *findBranchToCopyOut(const LoadInst &result) {
  const DominatorTree tree(*const_cast<Function *>(result.getFunction()));
  for (const DomTreeNode *node = tree.getNode(result.getParent()); node != nullptr;
       node = node->getIDom())
    if (auto *branch = dyn_cast<BranchInst>(node->getBlock()->getTerminator());
        branch != nullptr && branch->isConditional() && branch->getPrevNode() != nullptr &&
        calleeName(branch->getPrevNode()) == "__kmpc_barrier" &&
        tree.dominates(branch->getSuccessor(0), result.getParent()))
      return branch;
  return nullptr;
}

StoreInst *nextStore(Instruction *from) {
  do
    from = from->getNextNode();
  while (!isa<StoreInst>(from));
  return cast<StoreInst>(from);
}

/// One thread's latest assignment to one variable, kept in locals in place of clang's globals.
class Assignments {
public:
  Assignments(Function &function, Type *type)
      : builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()),
        value(createLocal(function, type)), iteration(createLocal(function, builder.getInt64Ty())),
        turn(createLocal(function, builder.getInt64Ty())) {
    forget();
  }

  void adoptIteration(Use &use) {
    use.set(iteration);
    if (auto *store = dyn_cast<StoreInst>(use.getUser())) {
      builder.SetInsertPoint(store);
      Value *number = builder.CreateZExt(store->getValueOperand(), builder.getInt64Ty());
      builder.CreateStore(builder.CreateAdd(number, builder.getInt64(1)), turn);
    }
  }

  void adoptValue(Use &use) {
    use.set(value);
    auto *result = dyn_cast<LoadInst>(use.getUser());
    if (result == nullptr)
      return;
    BranchInst *branch = findBranchToCopyOut(*result);
    builder.SetInsertPoint(branch != nullptr ? branch->getPrevNode() : result);
    Value *latest = builder.CreateLoad(builder.getInt64Ty(), turn);
    if (branch != nullptr)
      latest = emitCall(builder, service::latestAssignment,
                        {latest, value, builder.getInt64(sizeOf(*value)), branch->getCondition()});
    forget();

    // The result goes to the private copy, and from there to the original, which a loop that
    // assigned nothing must leave alone.
    StoreInst *copyOut = nextStore(nextStore(result));
    builder.SetInsertPoint(copyOut);
    Value *fresh = copyOut->getValueOperand();
    Value *old = builder.CreateAlignedLoad(fresh->getType(), copyOut->getPointerOperand(),
                                           copyOut->getAlign());
    copyOut->setOperand(0, builder.CreateSelect(builder.CreateIsNull(latest), old, fresh));
  }

private:
  void forget() {
    builder.CreateStore(builder.getInt64(0), iteration);
    builder.CreateStore(builder.getInt64(0), turn);
  }

  IRBuilder<> builder;
  AllocaInst *value;
  AllocaInst *iteration;
  AllocaInst *turn; ///< One more than the iteration; 0 if there was no assignment.
};

void lowerVariable(GlobalVariable &value, GlobalVariable &iteration) {
  std::map<Function *, Assignments> threads;
  const auto assignmentsAt = [&](const Use &use) -> Assignments & {
    Function *function = cast<Instruction>(use.getUser())->getFunction();
    return threads.try_emplace(function, *function, value.getValueType()).first->second;
  };
  for (Use &use : make_early_inc_range(iteration.uses()))
    assignmentsAt(use).adoptIteration(use);
  for (Use &use : make_early_inc_range(value.uses()))
    assignmentsAt(use).adoptValue(use);
}

} // namespace

void lowerConditionalLastprivate(Program &program) {
  Module &module = *program.module;
  for (GlobalVariable &variable : module.globals())
    if (variable.getName().starts_with(valuePrefix))
      if (GlobalVariable *iteration =
              module.getNamedGlobal(("_" + variable.getName() + "$iv").str()))
        lowerVariable(variable, *iteration);
  for (const StringRef name : {"__kmpc_critical", "__kmpc_end_critical"})
    for (CallInst *call : callsTo(module, name))
      if (call->getArgOperand(2)->stripPointerCasts()->getName().starts_with(
              ("_gomp_critical_user_" + valuePrefix).str()))
        call->eraseFromParent();
}

} // namespace ompspirv
