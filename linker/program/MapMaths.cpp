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
  const Intrinsic::ID id = maths->intrinsic;
  function.setVisibility(GlobalValue::DefaultVisibility);
  function.setLinkage(GlobalValue::InternalLinkage);
  forceInlining(function);
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", &function));
  const SmallVector<Value *> arguments(make_pointer_range(function.args()));
  builder.CreateRet(id != Intrinsic::not_intrinsic
                        ? builder.CreateIntrinsic(type, id, arguments)
                        : emitBuiltin(builder, "ocl_" + maths->builtin, type, arguments));
}

} // namespace

void mapMaths(Program &program) {
  for (Function &function : *program.module)
    if (function.isDeclaration())
      define(function);
}

} // namespace ompspirv
