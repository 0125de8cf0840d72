// The device has no libm for long double, and LLVM folds no call of it. Yet <random> takes the
// logarithm of an engine's range for every real number, and programs write acosl(-1) for pi. Such
// calls of constants are computed here, by the host's libm.
#include "program/Program.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <cmath>

namespace ompspirv {
namespace {

using HostFunction = long double (*)(long double);

HostFunction hostFunctionFor(const Instruction &instruction) {
  constexpr bool hostHasSameFormat = std::numeric_limits<long double>::digits == 64;
  StringRef name = calleeName(&instruction);
  if (!hostHasSameFormat || !instruction.getType()->isX86_FP80Ty() ||
      !(name.consume_front("llvm.") ? name.consume_back(".f80") : name.consume_back("l")))
    return nullptr;
  return StringSwitch<HostFunction>(name)
      .Case("acos", acosl)
      .Case("atan", atanl)
      .Case("exp", expl)
      .Case("log", logl)
      .Case("log2", log2l)
      .Case("log10", log10l)
      .Case("sqrt", sqrtl)
      .Default(nullptr);
}

Value *fold(Instruction &instruction) {
  const HostFunction function = hostFunctionFor(instruction);
  const auto *argument =
      function != nullptr ? dyn_cast<ConstantFP>(instruction.getOperand(0)) : nullptr;
  if (argument == nullptr)
    return simplifyInstruction(&instruction, instruction.getDataLayout());
  constexpr unsigned bits = 80;
  long double value = 0;
  std::memcpy(&value, argument->getValue().bitcastToAPInt().getRawData(), bits / 8);
  value = function(value);
  std::array<uint64_t, 2> words{};
  std::memcpy(words.data(), &value, bits / 8);
  return ConstantFP::get(instruction.getContext(),
                         APFloat(APFloat::x87DoubleExtended(), APInt(bits, words)));
}

/// Such as std::log, or an engine's max().
bool mayHideConstant(const Function *callee) {
  return callee != nullptr && callee->size() == 1 &&
         (callee->arg_empty() || callee->getReturnType()->isX86_FP80Ty());
}

void foldIn(Function &function) {
  constexpr unsigned deepestWrapper = 4;
  for (unsigned depth = 0; depth < deepestWrapper; ++depth)
    for (CallInst *call : instructionsOf<CallInst>(function))
      if (mayHideConstant(call->getCalledFunction()) && call->getCalledFunction() != &function)
        inlineCall(call);
  SmallVector<AllocaInst *> locals = localsOf(function);
  erase_if(locals, std::not_fn(isAllocaPromotable));
  DominatorTree dominators(function);
  PromoteMemToReg(locals, dominators);
  for (Instruction *instruction : instructionsOf<Instruction>(function))
    if (Value *value = fold(*instruction); isa_and_nonnull<Constant>(value))
      replaceInstruction(instruction, value);
}

} // namespace

void foldLongDouble(Program &program) {
  FunctionSet callers;
  for (CallInst *call : instructionsOf<CallInst>(*program.module))
    if (hostFunctionFor(*call) != nullptr)
      callers.insert(call->getFunction());
  for (Function *function :
       withCallers(callers, [](const Function &each) { return !mayHideConstant(&each); }))
    foldIn(*function);
}

} // namespace ompspirv
