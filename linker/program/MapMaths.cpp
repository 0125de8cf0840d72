// Defines libm by the driver's built-ins. Where LLVM has an intrinsic, that is used for now, so
// that it can be folded and vectorised.
#include "program/Program.h"
#include "support/Builtins.h"

namespace ompspirv {
namespace {

Intrinsic::ID intrinsicFor(StringRef name) {
  if (name == "fmin" || name == "fmax")
    return name == "fmin" ? Intrinsic::minnum : Intrinsic::maxnum;
  return hasSameNamedIntrinsic(name) ? Intrinsic::lookupIntrinsicID(("llvm." + name).str())
                                     : Intrinsic::not_intrinsic;
}

bool isBuiltin(StringRef name) {
  static constexpr std::array<StringLiteral, 19> names{
      "acosh",     "asinh",     "atanh", "cbrt",  "cospi",  "erf",   "erfc",
      "expm1",     "fdim",      "fmod",  "hypot", "lgamma", "log1p", "logb",
      "nextafter", "remainder", "rsqrt", "sinpi", "tgamma"};
  return is_contained(names, name);
}

void define(Function &function) {
  Type *type = function.getReturnType();
  StringRef name = function.getName();
  if (type->isFloatTy() ? !name.consume_back("f") : !type->isDoubleTy())
    return;
  const Intrinsic::ID id = intrinsicFor(name);
  if (id == Intrinsic::not_intrinsic && !isBuiltin(name))
    return;
  function.setVisibility(GlobalValue::DefaultVisibility);
  function.setLinkage(GlobalValue::InternalLinkage);
  forceInlining(function);
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", &function));
  const SmallVector<Value *> arguments(make_pointer_range(function.args()));
  builder.CreateRet(id != Intrinsic::not_intrinsic
                        ? builder.CreateIntrinsic(type, id, arguments)
                        : emitBuiltin(builder, "ocl_" + name, type, arguments));
}

} // namespace

void mapMaths(Program &program) {
  for (Function &function : *program.module)
    if (function.isDeclaration())
      define(function);
}

} // namespace ompspirv
