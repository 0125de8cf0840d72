// An `asm` statement without instructions only speaks to the optimiser, so it suits any device.
// Its outputs are the inputs tied to them, and one that clobbers memory becomes a fence, which
// keeps the accesses round it apart and lets a loop that waits on it see other threads' writes.
#include "program/Program.h"

#include <llvm/IR/InlineAsm.h>

namespace ompspirv {
namespace {

/// Comments do not count: libraries leave them as landmarks in the compiler's output.
bool hasInstructions(const InlineAsm &assembly) {
  return any_of(split(assembly.getAsmString(), '\n'), [](StringRef line) {
    return !line.trim().empty() && !line.ltrim().starts_with("#");
  });
}

void lower(CallInst *call, const InlineAsm &assembly) {
  const InlineAsm::ConstraintInfoVector constraints = assembly.ParseConstraints();
  SmallVector<Value *> arguments(constraints.size());
  bool clobbersMemory = false;
  const Use *next = call->arg_begin();
  for (const auto [constraint, argument] : zip(constraints, arguments)) {
    if (constraint.hasArg())
      argument = *next++;
    clobbersMemory |= is_contained(constraint.Codes, "{memory}");
  }

  IRBuilder<> builder(call);
  if (clobbersMemory)
    builder.CreateFence(AtomicOrdering::AcquireRelease);
  auto *several = dyn_cast<StructType>(call->getType());
  Value *result = call->getType()->isVoidTy() ? nullptr : Constant::getNullValue(call->getType());
  unsigned index = 0;
  for (const InlineAsm::ConstraintInfo &constraint : constraints) {
    if (constraint.Type != InlineAsm::isOutput)
      continue;
    // With alternatives, as in "+r,m", each of them says which input is tied.
    const int tied = constraint.isMultipleAlternative
                         ? constraint.multipleAlternatives.front().MatchingInput
                         : constraint.MatchingInput;
    if (constraint.isIndirect) {
      if (tied >= 0)
        builder.CreateAlignedStore(arguments[tied], arguments[&constraint - constraints.data()],
                                   Align(1));
      continue;
    }
    if (tied >= 0 && several != nullptr)
      result = builder.CreateInsertValue(
          result, coerce(builder, arguments[tied], several->getElementType(index)), index);
    else if (tied >= 0)
      result = coerce(builder, arguments[tied], call->getType());
    ++index;
  }
  replaceInstruction(call, result);
}

} // namespace

void lowerEmptyAssembly(Program &program) {
  for (CallInst *call : instructionsOf<CallInst>(*program.module))
    if (const auto *assembly = dyn_cast<InlineAsm>(call->getCalledOperand());
        assembly != nullptr && !hasInstructions(*assembly))
      lower(call, *assembly);
}

} // namespace ompspirv
