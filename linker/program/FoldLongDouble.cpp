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

using HostFunction = long double (*)(long double, long double);

template <long double (*Function)(long double)>
long double ofFirst(long double first, long double /*second*/) {
  return Function(first);
}

HostFunction hostFunctionFor(const Instruction &instruction) {
  constexpr bool hostHasSameFormat = std::numeric_limits<long double>::digits == 64;
  StringRef name = calleeName(&instruction);
  const auto *call = dyn_cast<CallInst>(&instruction);
  // A program can define a function of such a name itself.
  if (!hostHasSameFormat || name.empty() ||
      !cast<Function>(call->getCalledOperand())->isDeclaration() ||
      !instruction.getType()->isX86_FP80Ty() ||
      !(name.consume_front("llvm.") ? name.consume_back(".f80") : name.consume_back("l")))
    return nullptr;
  return StringSwitch<HostFunction>(name)
      .Case("acos", ofFirst<acosl>)
      .Case("atan", ofFirst<atanl>)
      .Case("exp", ofFirst<expl>)
      .Case("log", ofFirst<logl>)
      .Case("log2", ofFirst<log2l>)
      .Case("log10", ofFirst<log10l>)
      .Case("sqrt", ofFirst<sqrtl>)
      .Case("nextafter", nextafterl)
      .Case("pow", powl)
      .Default(nullptr);
}

Value *fold(Instruction &instruction) {
  const HostFunction function = hostFunctionFor(instruction);
  if (function == nullptr)
    return simplifyInstruction(&instruction, instruction.getDataLayout());
  constexpr unsigned bits = 80;
  std::array<long double, 2> arguments{};
  for (const auto [operand, argument] : zip(cast<CallInst>(instruction).args(), arguments)) {
    const auto *constant = dyn_cast<ConstantFP>(operand);
    if (constant == nullptr || !constant->getType()->isX86_FP80Ty())
      return nullptr;
    std::memcpy(&argument, constant->getValue().bitcastToAPInt().getRawData(), bits / 8);
  }
  const long double value = function(arguments[0], arguments[1]);
  std::array<uint64_t, 2> words{};
  std::memcpy(words.data(), &value, bits / 8);
  return ConstantFP::get(instruction.getContext(),
                         APFloat(APFloat::x87DoubleExtended(), APInt(bits, words)));
}

/// Whether the callee is a small wrapper that may give a constant once it is inlined, as std::log
/// and a random engine's max() do.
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
