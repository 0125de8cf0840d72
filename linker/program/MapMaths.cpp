// Defines libm by the driver's built-ins. Where LLVM has an intrinsic, that is used for now, so
// that it can be folded and vectorised.
#include "ir/Builtins.h"
#include "ir/Maths.h"
#include "program/Program.h"

namespace ompspirv {
namespace {

void define(Function &function) {
  Type *type = function.getReturnType();
  StringRef name = function.getName();
  if (type->isFloatTy() ? !name.consume_back("f") : !type->isDoubleTy())
    return;
  const MathsFunction *maths = findMaths(&MathsFunction::name, name);
  if (maths == nullptr)
    return;
  const auto emit = [&](IRBuilderBase &builder, ArrayRef<Value *> arguments) -> Value * {
    return maths->intrinsic != Intrinsic::not_intrinsic
               ? builder.CreateIntrinsic(type, maths->intrinsic, arguments)
               : emitBuiltin(builder, "ocl_" + maths->builtin, type, arguments);
  };
  // Inlining would lose what -ffast-math allows at a call.
  for (CallInst *call : callsTo(function))
    if (call->getFunctionType() == function.getFunctionType() && call->hasApproxFunc()) {
      IRBuilder<> builder(call);
      builder.setFastMathFlags(call->getFastMathFlags());
      replaceInstruction(call, emit(builder, SmallVector<Value *>(call->args())));
    }
  function.setVisibility(GlobalValue::DefaultVisibility);
  function.setLinkage(GlobalValue::InternalLinkage);
  forceInlining(function);
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", &function));
  builder.CreateRet(emit(builder, SmallVector<Value *>(make_pointer_range(function.args()))));
}

} // namespace

void mapMaths(Program &program) {
  for (Function &function : *program.module)
    if (function.isDeclaration())
      define(function);
}

} // namespace ompspirv
