// Removes debug information, which drivers reject. An error about unsupported code still needs a
// source line, but comes much later, once dead code is gone. So each instruction that might be
// refused keeps its function and line as a note.
#include "program/Program.h"

#include <llvm/IR/DebugInfo.h>

namespace ompspirv {
namespace {

constexpr StringLiteral originKind = "omp_spirv.origin";

bool isUndefined(const Value *operand) {
  const auto *global = dyn_cast<GlobalValue>(getUnderlyingObject(operand));
  return global != nullptr && global->isDeclaration() && !global->getName().starts_with("llvm.");
}

bool mayBeRefused(const Instruction &instruction) {
  return !unsupportedArithmetic(instruction).empty() ||
         any_of(instruction.operand_values(), [](const Value *operand) {
           return isa<InlineAsm>(operand) ||
                  (isa<Constant>(operand) && operand->getType()->isPointerTy() &&
                   isUndefined(operand));
         });
}

} // namespace

StringRef unsupportedArithmetic(const Instruction &instruction) {
  if (isa<LoadInst, StoreInst, PHINode, SelectInst, FreezeInst, BitCastInst, ReturnInst>(
          instruction))
    return "";
  const auto nameOf = [](const Type *type) -> StringRef {
    return type->isX86_FP80Ty() ? "long double"
           : type->isFP128Ty()  ? "__float128"
           : type->isBFloatTy() ? "__bf16"
                                : "";
  };
  for (const Value *operand : instruction.operand_values())
    if (!nameOf(operand->getType()).empty())
      return nameOf(operand->getType());
  return nameOf(instruction.getType());
}

StringRef originOf(const Instruction &instruction) {
  const MDNode *note = instruction.getMetadata(originKind);
  return note != nullptr ? cast<MDString>(note->getOperand(0))->getString() : "";
}

void recordOrigins(Program &program) {
  LLVMContext &context = program.module->getContext();
  for (Function &function : *program.module) {
    const std::string name = readableName(function.getName());
    for (Instruction &instruction : instructions(function)) {
      if (!mayBeRefused(instruction))
        continue;
      std::string origin = name;
      if (const DebugLoc &location = instruction.getDebugLoc())
        origin += concat(" (", location->getFilename().str(), ':', location.getLine(), ')');
      instruction.setMetadata(originKind, MDNode::get(context, MDString::get(context, origin)));
    }
  }
  StripDebugInfo(*program.module);
}

} // namespace ompspirv
