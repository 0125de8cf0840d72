// The original variable of a reduction over teams is touched once in a launch, by the team that
// finishes last. Told which arguments those are, the runtime can spare their copies.
#include "frontend/clang/Clang.h"

#include <llvm/IR/Dominators.h>

namespace ompspirv {
namespace {

class ResultFinder {
public:
  explicit ResultFinder(Module &module) {
    for (CallInst *call : callsTo(module, service::reduceTeams)) {
      SmallVector<BasicBlock *> blocks;
      DominatorTree(*call->getFunction()).getDescendants(ReductionBranch(call).update, blocks);
      finalSteps.insert_range(blocks);
    }
  }

  /// Follows the address through casts, calls and the locals in which clang keeps parameters.
  [[nodiscard]] bool isResult(Argument &address) const {
    bool isUsed = false;
    SetVector<Value *> copies;
    copies.insert(&address);
    for (size_t next = 0; next < copies.size(); ++next)
      for (Use &use : copies[next]->uses()) {
        if (finalSteps.contains(cast<Instruction>(use.getUser())->getParent()))
          isUsed = true;
        else if (!addCopies(use, copies))
          return false;
      }
    return isUsed;
  }

private:
  /// False if the use does more than pass the value on.
  static bool addCopies(Use &use, SetVector<Value *> &copies) {
    User *user = use.getUser();
    if (isa<CastInst>(user)) {
      copies.insert(user);
      return true;
    }
    if (auto *call = dyn_cast<CallInst>(user)) {
      Function *callee = call->getCalledFunction();
      if (callee == nullptr || callee->isDeclaration() || use.getOperandNo() >= callee->arg_size())
        return false;
      copies.insert(callee->getArg(use.getOperandNo()));
      return true;
    }
    auto *store = dyn_cast<StoreInst>(user);
    if (store == nullptr || !isa<AllocaInst>(store->getPointerOperand()))
      return false;
    for (User *access : store->getPointerOperand()->users())
      if (isa<LoadInst>(access))
        copies.insert(access);
      else if (access != store)
        return false;
    return true;
  }

  DenseSet<const BasicBlock *> finalSteps;
};

} // namespace

void findReductionResults(Program &program) {
  const ResultFinder finder(*program.module);
  for (KernelSource &kernel : program.kernels) {
    uint64_t &results = kernel.description.reductionResults;
    for (Argument &argument : kernel.entry->args())
      if (argument.getArgNo() < 8 * sizeof results && finder.isResult(argument))
        results |= uint64_t{1} << argument.getArgNo();
  }
}

} // namespace ompspirv
