// Some intrinsics are implemented in the runtime, so they must be calls before it is linked.
#include "program/Program.h"

namespace ompspirv {
namespace {

/// The C functions return their further results through pointers.
Value *emitWithResultPointers(IRBuilderBase &builder, IntrinsicInst *call, StringRef name,
                              bool returnsFirst) {
  Value *argument = call->getArgOperand(0);
  const ArrayRef<Type *> types = cast<StructType>(call->getType())->elements();
  SmallVector<Value *> arguments{argument};
  for (Type *type : types.drop_front(returnsFirst ? 1 : 0))
    arguments.push_back(createLocal(*call->getFunction(), type));
  Value *first = emitCall(builder, name + (argument->getType()->isFloatTy() ? "f" : ""),
                          returnsFirst ? types.front() : builder.getVoidTy(), arguments);
  if (!returnsFirst)
    first = builder.CreateLoad(types.front(), arguments[1]);
  Value *result = builder.CreateInsertValue(PoisonValue::get(call->getType()), first, 0);
  return builder.CreateInsertValue(result, builder.CreateLoad(types.back(), arguments.back()), 1);
}

Value *emitReplacement(IntrinsicInst *call) {
  IRBuilder<> builder(call);
  const Intrinsic::ID id = call->getIntrinsicID();
  if (id == Intrinsic::trap || id == Intrinsic::debugtrap || id == Intrinsic::ubsantrap)
    return emitCall(builder, service::trap);
  if (id != Intrinsic::frexp && id != Intrinsic::modf && id != Intrinsic::sincos)
    return nullptr;
  const Type *type = call->getArgOperand(0)->getType();
  if (!type->isFloatTy() && !type->isDoubleTy())
    return nullptr;
  return emitWithResultPointers(builder, call, Intrinsic::getBaseName(id).split('.').second,
                                id != Intrinsic::sincos);
}

} // namespace

void callRuntimeForIntrinsics(Program &program) {
  for (IntrinsicInst *call : instructionsOf<IntrinsicInst>(*program.module))
    if (Value *replacement = emitReplacement(call))
      replaceInstruction(call, replacement);
}

} // namespace ompspirv
