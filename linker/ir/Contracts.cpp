#include "ir/Contracts.h"

#include "ir/Builtins.h"
#include "support/Calls.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>

namespace ompspirv {
namespace {

/// A promise holds from the end of one pass until another starts, or for good.
template <class Subject>
struct Contract {
  StringLiteral from;
  StringLiteral until;
  StringLiteral promise;
  bool (*isBrokenBy)(Subject &);
};

bool isRegion(const Function &function) { return function.hasFnAttribute(attribute::region); }
bool isEntry(const Function &function) { return function.hasExternalLinkage(); }

bool involves(const Instruction &instruction, bool (*isWanted)(const Type *)) {
  return isWanted(instruction.getType()) ||
         any_of(instruction.operand_values(),
                [isWanted](const Value *operand) { return isWanted(operand->getType()); });
}

/// Of the functions that have a body.
constexpr auto functionContracts = std::to_array<Contract<Function>>({
    {"collect-kernels", "lower-forks", "a region states its size once",
     [](Function &function) {
       return isRegion(function) && callsIn(function, primitive::regionSize).size() != 1;
     }},
    {"collect-kernels", "lower-forks", "a region returns nothing, and is only called directly",
     [](Function &function) {
       return isRegion(function) &&
              (!function.getReturnType()->isVoidTy() || function.hasAddressTaken());
     }},
    {"collect-kernels", "tidy-for-drivers", "every function has SPIR's calling convention",
     [](Function &function) { return function.getCallingConv() != CallingConv::SPIR_FUNC; }},
    {"collect-kernels", "", "no parameter is `byval`",
     [](Function &function) {
       return any_of(function.args(), std::mem_fn(&Argument::hasByValAttr));
     }},
    {"lower-variadics", "", "no function is variadic",
     [](Function &function) { return function.isVarArg() && !function.use_empty(); }},
    {"lower-forks", "", "no region is left", [](Function &function) { return isRegion(function); }},
    {"assign-address-spaces", "", "only the entry point takes a pointer, and nothing returns one",
     [](Function &function) {
       return !isEntry(function) &&
              any_of(function.getFunctionType()->subtypes(), std::mem_fn(&Type::isPointerTy));
     }},
});

constexpr auto instructionContracts = std::to_array<Contract<Instruction>>({
    {"collect-kernels", "", "nothing throws",
     [](Instruction &each) { return isa<InvokeInst>(each); }},
    {"lower-indirect-calls", "", "every call is direct",
     [](Instruction &each) {
       return isa<CallInst>(each) && cast<CallInst>(each).isIndirectCall();
     }},
    {"lower-dynamic-allocas", "", "every local has a fixed size",
     [](Instruction &each) {
       return isa<AllocaInst>(each) && !isa<Constant>(cast<AllocaInst>(each).getArraySize());
     }},
    {"inline-waits", "", "only the serial part's own function forks",
     [](Instruction &each) {
       return isa<CallInst>(each) && cast<CallInst>(each).hasFnAttr(attribute::region) &&
              !isEntry(*each.getFunction());
     }},
    {"inline-waits", "", "only a region's own function, or the serial part's, waits",
     [](Instruction &each) {
       return (calleeName(&each) == primitive::barrier || calleeName(&each) == primitive::yield) &&
              !isRegion(*each.getFunction()) && !isEntry(*each.getFunction());
     }},
    {"align-locals", "place-memory", "no local is aligned to more than scratch memory is",
     [](Instruction &each) {
       return isa<AllocaInst>(each) && cast<AllocaInst>(each).getAlign() > scratchAlignment;
     }},
    {"resolve-launch", "", "no global variable is used",
     [](Instruction &each) { return any_of(each.operand_values(), IsaPred<GlobalVariable>); }},
    {"expand-intrinsics", "", "no intrinsic is called",
     [](Instruction &each) { return isa<IntrinsicInst>(each); }},
    {"assign-address-spaces", "", "no pointer passes through a phi or a select",
     [](Instruction &each) {
       return isa<PHINode, SelectInst>(each) && each.getType()->isPointerTy();
     }},
    {"split-integers", "", "every integer has a width that SPIR-V has",
     [](Instruction &each) { return involves(each, isOddType); }},
    {"tidy-for-drivers", "", "there is no `unreachable` or `freeze`",
     [](Instruction &each) { return isa<UnreachableInst, FreezeInst>(each); }},
});

bool hasRecursion(Module &module) {
  CallGraph graph(module);
  for (auto cycle = scc_begin(&graph); !cycle.isAtEnd(); ++cycle)
    if (cycle.hasCycle() && cycle->front()->getFunction() != nullptr)
      return true;
  return false;
}

class Checker {
public:
  Checker(function_ref<bool(StringRef)> hasRun, StringRef latest)
      : hasRun(hasRun), latest(latest) {}

  template <class Subject, size_t Count>
  auto inForce(const std::array<Contract<Subject>, Count> &contracts) const {
    return to_vector(make_filter_range(contracts, [this](const Contract<Subject> &contract) {
      return hasRun(contract.from) && !hasRun(contract.until);
    }));
  }

  void require(bool holds, const Twine &promise, const Value *where) const {
    if (!holds)
      throw Error("internal error: after ", latest.str(), ", ", where->getName().str(),
                  " breaks the promise that ", promise.str());
  }

  void checkKnownFunction(Function &function) const {
    const KnownFunction *known = findKnownFunction(function.getName());
    require(known != nullptr, "every primitive and service is in the table", &function);
    // A call of printf keeps its own type until `lower-variadics`.
    require(function.isVarArg() || function.getFunctionType() == known->type(function.getContext()),
            "it has the table's type", &function);
    require(!hasRun(known->removedBy), known->removedBy + " removes it", &function);
    require(!known->removedBy.empty() || !hasRun("link-runtime"), "the runtime defines it",
            &function);
  }

private:
  function_ref<bool(StringRef)> hasRun;
  StringRef latest;
};

} // namespace

void checkContracts(Module &module, function_ref<bool(StringRef)> hasRun, StringRef latest) {
  const Checker checker(hasRun, latest);
  const auto ofFunctions = checker.inForce(functionContracts);
  const auto ofInstructions = checker.inForce(instructionContracts);
  for (Function &function : module) {
    if (function.isDeclaration()) {
      if (function.getName().starts_with(knownFunctionPrefix) && !function.use_empty())
        checker.checkKnownFunction(function);
      continue;
    }
    for (const auto &contract : ofFunctions)
      checker.require(!contract.isBrokenBy(function), contract.promise, &function);
    for (Instruction &instruction : instructions(function))
      for (const auto &contract : ofInstructions)
        checker.require(!contract.isBrokenBy(instruction), contract.promise, &function);
  }
  if (hasRun("lower-recursion"))
    checker.require(!hasRecursion(module), "no function is recursive", &*module.begin());
}

} // namespace ompspirv
