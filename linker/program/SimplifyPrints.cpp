// Spares a call of printf two costs. Most calls need no count of what they print, which takes more
// code than all the rest. And C passes a float as a double, which a device may not have: only its
// bits are needed, and integers can work those out.
#include "omp-spirv/Messages.h"
#include "program/Program.h"

namespace ompspirv {
namespace {

/// What to call in place of the function that counts.
std::optional<std::string> chooseCallee(const CallInst &call, unsigned formatIndex) {
  StringRef text;
  if (!getConstantStringInfo(call.getArgOperand(formatIndex)->stripPointerCasts(), text))
    return std::nullopt;
  const std::string format = text.str();
  bool needsCount = !call.use_empty();
  for (Conversion next = nextConversion(format.c_str()); next.begin != nullptr;
       next = nextConversion(next.end)) {
    // Undefined, so that the link fails only if a kernel reaches the call.
    if (next.isUnsupported())
      return unsupportedPrint.str();
    needsCount |= next.letter == 'n';
  }
  return needsCount ? std::nullopt
                    : std::optional(
                          (formatIndex == 0 ? service::uncountedPrintf : service::uncountedFprintf)
                              .name.str());
}

void passFloatAsBits(CallInst *call, Use &argument) {
  auto *widened = dyn_cast<FPExtInst>(argument);
  if (widened == nullptr || !widened->getType()->isDoubleTy())
    return;
  IRBuilder<> builder(call);
  Value *single = builder.CreateFPExt(widened->getOperand(0), builder.getFloatTy());
  argument.set(
      emitCall(builder, service::widenBits, builder.CreateBitCast(single, builder.getInt32Ty())));
}

void simplify(CallInst *call, unsigned formatIndex) {
  for (Use &argument : drop_begin(call->args(), formatIndex + 1))
    if (const auto *constant = dyn_cast<ConstantFP>(argument);
        constant != nullptr && constant->getType()->isDoubleTy())
      argument.set(ConstantInt::get(call->getContext(), constant->getValue().bitcastToAPInt()));
    else
      passFloatAsBits(call, argument);
  // They described the old types.
  call->setAttributes({});
  if (const std::optional<std::string> callee = chooseCallee(*call, formatIndex)) {
    FunctionCallee replacement =
        call->getModule()->getOrInsertFunction(*callee, call->getFunctionType());
    cast<Function>(replacement.getCallee())->setCallingConv(call->getCallingConv());
    call->setCalledFunction(replacement);
  }
}

} // namespace

void simplifyPrints(Program &program) {
  for (const auto &[name, formatIndex] : {std::pair{"printf", 0U}, std::pair{"fprintf", 1U}})
    if (Function *function = program.module->getFunction(name);
        function != nullptr && function->isDeclaration())
      for (CallInst *call : callsTo(*function))
        if (call->arg_size() > formatIndex)
          simplify(call, formatIndex);
}

} // namespace ompspirv
