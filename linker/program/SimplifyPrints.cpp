// Makes calls of printf cheaper in two ways. One whose result is unused skips counting the
// characters, which takes more code than all the rest. And a float, which C passes as a double, is
// widened with integer arithmetic, since the device may have no doubles.
#include "omp-spirv/Messages.h"
#include "program/Program.h"

namespace ompspirv {
namespace {

/// The function to call instead; nothing if the call must stay, because its count may be needed.
std::optional<std::string> chooseCallee(const CallInst &call, unsigned formatIndex) {
  StringRef text;
  if (!getConstantStringInfo(call.getArgOperand(formatIndex)->stripPointerCasts(), text))
    return std::nullopt;
  const std::string format = text.str();
  bool needsCount = !call.use_empty();
  for (Conversion next = nextConversion(format.c_str()); next.begin != nullptr;
       next = nextConversion(next.end)) {
    // Nothing defines this function, so the link fails, but only if a kernel reaches the call.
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
  // The attributes were for the arguments' old types.
  call->setAttributes({});
  if (const std::optional<std::string> callee = chooseCallee(*call, formatIndex)) {
    // HIP's pointers come in the generic address space, and the runtime's functions take plain
    // ones.
    IRBuilder<> builder(call);
    for (Use &pointer : make_range(call->arg_begin(), call->arg_begin() + formatIndex + 1))
      pointer.set(coerce(builder, pointer, builder.getPtrTy()));
    const SmallVector<Type *> pointers(formatIndex + 1, builder.getPtrTy());
    FunctionCallee replacement = call->getModule()->getOrInsertFunction(
        *callee, FunctionType::get(call->getType(), pointers, /*isVarArg=*/true));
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
