// Fails the link for what a kernel still needs after optimisation and no device can give it.
#include "ir/Builtins.h"
#include "kernel/Unit.h"
#include "omp-spirv/Messages.h"

#include <llvm/IR/InlineAsm.h>

namespace ompspirv {
namespace {

std::string describeUndefined(StringRef symbol) {
  if (symbol == "__kmpc_task_allow_completion_event" || symbol == "omp_fulfill_event")
    return "detached tasks are not supported on the device";
  if (symbol == unsupportedPrint)
    return unsupportedConversions;
  if (symbol.starts_with("_FortranA"))
    return readableName(symbol) + " is not supported on the device";
  return concat("undefined device symbol ", readableName(symbol),
                symbol.starts_with("_Q") ? ", which needs `!$omp declare target`" : "");
}

std::string findProblem(const Unit &unit, const Value *operand) {
  if (isa<InlineAsm>(operand))
    return "inline assembly is not supported on the device";
  if (const auto *function = dyn_cast<Function>(operand)) {
    const bool isKnown = !function->isDeclaration() || function->isIntrinsic() ||
                         findKnownFunction(function->getName()) != nullptr ||
                         !builtinName(*function).empty();
    return isKnown ? "" : describeUndefined(function->getName());
  }
  if (isa<GlobalVariable>(operand))
    return unit.program.globalOffsets.contains(operand->getName())
               ? ""
               : describeUndefined(operand->getName());
  if (isa<ConstantExpr, ConstantAggregate>(operand))
    for (const Value *part : cast<Constant>(operand)->operand_values())
      if (std::string problem = findProblem(unit, part); !problem.empty())
        return problem;
  return "";
}

std::string findProblem(const Unit &unit, const Instruction &instruction) {
  if (const StringRef type = unsupportedArithmetic(instruction); !type.empty())
    return concat(type == "long double" ? "this operation on " : "arithmetic on ", type.str(),
                  " is not supported on the device; use double");
  if (isa<IndirectBrInst, CallBrInst>(instruction))
    return "a computed goto is not supported on the device";
  for (const Value *operand : instruction.operand_values())
    if (std::string problem = findProblem(unit, operand); !problem.empty())
      return problem;
  return "";
}

} // namespace

void refuseUnsupported(Unit &unit) {
  for (const Instruction *instruction : instructionsOf<Instruction>(*unit.module))
    if (const std::string problem = findProblem(unit, *instruction); !problem.empty()) {
      const StringRef origin = originOf(*instruction);
      throw Error(problem, origin.empty() ? "" : ", in ", origin.str());
    }
}

} // namespace ompspirv
