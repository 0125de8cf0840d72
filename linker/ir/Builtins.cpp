#include "ir/Builtins.h"

#include "support/Calls.h"

namespace ompspirv {
namespace {

constexpr StringLiteral prefix = "__spirv_";

/// Enough of the Itanium scheme to tell overloads apart.
std::string mangle(Type *type) {
  if (const auto *vector = dyn_cast<FixedVectorType>(type))
    return concat("Dv", vector->getNumElements(), '_', mangle(vector->getElementType()));
  if (type->isFloatingPointTy())
    return type->isHalfTy() ? "Dh" : type->isFloatTy() ? "f" : "d";
  if (type->isIntegerTy(1))
    return "b";
  return {"csil"[Log2_32(type->getIntegerBitWidth() / 8)]};
}

} // namespace

CallInst *emitBuiltin(IRBuilderBase &builder, const Twine &name, Type *result,
                      ArrayRef<Value *> arguments) {
  const std::string plain = (prefix + name).str();
  std::string mangled = concat("_Z", plain.size(), plain);
  for (const Value *argument : arguments) {
    Type *type = argument->getType();
    // Only atomics take a pointer, to the type of their result or else of their last operand.
    mangled += type->isPointerTy()
                   ? concat("PU3AS", type->getPointerAddressSpace(),
                            mangle(result->isVoidTy() ? arguments.back()->getType() : result))
                   : mangle(type);
  }
  return emitCall(builder, mangled + (arguments.empty() ? "v" : ""), result, arguments);
}

unsigned widthOf(const Type *type) {
  const auto *vector = dyn_cast<FixedVectorType>(type);
  return vector != nullptr ? vector->getNumElements() : 1;
}

bool isOddType(const Type *type) {
  if (type->isIntegerTy())
    return !is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth());
  return type->isX86_FP80Ty() || type->isFP128Ty() || type->isBFloatTy();
}

StringRef builtinName(const Function &function) {
  StringRef name = function.getName();
  size_t length = 0;
  if (!function.isDeclaration() || !name.consume_front("_Z") || name.consumeInteger(10, length))
    return "";
  name = name.take_front(length);
  return name.consume_front(prefix) ? name : "";
}

} // namespace ompspirv
