#include "spirv/IntegerIntrinsics.h"

#include "ir/Builtins.h"

namespace ompspirv {
namespace {

Value *emitBitCount(IRBuilderBase &builder, Intrinsic::ID id, Value *value) {
  Type *type = value->getType();
  const unsigned bits = type->getScalarSizeInBits();
  // Counting the ones below the lowest set bit needs no `ctz`, which OpenCL 1.2 lacks.
  if (id == Intrinsic::cttz)
    return emitBitCount(builder, Intrinsic::ctpop,
                        builder.CreateAnd(builder.CreateNot(value),
                                          builder.CreateSub(value, ConstantInt::get(type, 1))));
  const char *builtin = id == Intrinsic::ctpop ? "ocl_popcount" : "ocl_clz";
  if (bits == 32)
    return emitBuiltin(builder, builtin, type, value);
  Type *word = type->getWithNewBitWidth(64);
  Value *total = ConstantInt::get(word, id == Intrinsic::ctpop ? 0 : bits);
  for (unsigned low = 0; low < bits; low += 64) {
    Value *part = builder.CreateZExtOrTrunc(builder.CreateLShr(value, low), word);
    Value *count = emitBuiltin(builder, builtin, word, part);
    if (id == Intrinsic::ctpop) {
      total = builder.CreateAdd(total, count);
      continue;
    }
    count = builder.CreateAdd(count, ConstantInt::getSigned(word, int64_t{bits} - low - 64));
    total = builder.CreateSelect(builder.CreateIsNull(part), total, count);
  }
  return builder.CreateZExtOrTrunc(total, type);
}

Value *emitReversal(IRBuilderBase &builder, Value *value, unsigned pieceBits) {
  const unsigned bits = value->getType()->getScalarSizeInBits();
  Value *result = Constant::getNullValue(value->getType());
  for (unsigned low = 0; low < bits; low += pieceBits) {
    Value *piece =
        builder.CreateAnd(builder.CreateLShr(value, low), maskTrailingOnes<uint64_t>(pieceBits));
    result = builder.CreateOr(builder.CreateShl(piece, bits - pieceBits - low), result);
  }
  return result;
}

Value *emitFunnelShift(IRBuilderBase &builder, const IntrinsicInst &call) {
  Type *type = call.getType();
  Value *width = ConstantInt::get(type, type->getScalarSizeInBits());
  Value *amount = isPowerOf2_32(type->getScalarSizeInBits())
                      ? builder.CreateAnd(call.getArgOperand(2), type->getScalarSizeInBits() - 1)
                      : builder.CreateURem(call.getArgOperand(2), width);
  Value *rest = builder.CreateSub(width, amount);
  const bool isLeft = call.getIntrinsicID() == Intrinsic::fshl;
  Value *high = builder.CreateShl(call.getArgOperand(0), isLeft ? amount : rest);
  Value *low = builder.CreateLShr(call.getArgOperand(1), isLeft ? rest : amount);
  Value *shifted = builder.CreateOr(high, low);
  return builder.CreateSelect(builder.CreateIsNull(amount), call.getArgOperand(isLeft ? 0 : 1),
                              shifted);
}

Value *emitChecked(IRBuilderBase &builder, const BinaryOpIntrinsic &call) {
  Type *type = call.getLHS()->getType();
  const unsigned bits = type->getScalarSizeInBits();
  const bool isSigned = call.isSigned();
  Value *left = call.getLHS();
  Value *right = call.getRHS();
  Value *result = builder.CreateBinOp(call.getBinaryOp(), left, right);
  const bool adds = call.getBinaryOp() == Instruction::Add;
  Value *overflows = nullptr;
  if (call.getBinaryOp() == Instruction::Mul) {
    Type *wide = type->getWithNewBitWidth(2 * bits);
    Value *wideLeft = builder.CreateIntCast(left, wide, isSigned);
    Value *exact = builder.CreateMul(wideLeft, builder.CreateIntCast(right, wide, isSigned));
    overflows = builder.CreateICmpNE(exact, builder.CreateIntCast(result, wide, isSigned));
  } else if (isSigned) {
    Value *fell = builder.CreateICmpSLT(result, left);
    overflows =
        builder.CreateXor(fell, builder.CreateICmp(adds ? CmpInst::ICMP_SLT : CmpInst::ICMP_SGT,
                                                   right, Constant::getNullValue(type)));
  } else {
    overflows = adds ? builder.CreateICmpULT(result, left) : builder.CreateICmpULT(left, right);
  }
  if (isa<WithOverflowInst>(call))
    return builder.CreateInsertValue(
        builder.CreateInsertValue(PoisonValue::get(call.getType()), result, 0), overflows, 1);
  Value *limit =
      isSigned ? builder.CreateXor(builder.CreateAShr(result, bits - 1), APInt::getSignMask(bits))
               : ConstantInt::getSigned(type, adds ? -1 : 0);
  return builder.CreateSelect(overflows, limit, result);
}

} // namespace

Value *emitIntegerIntrinsic(IRBuilderBase &builder, IntrinsicInst &call) {
  if (const auto *checked = dyn_cast<BinaryOpIntrinsic>(&call))
    return emitChecked(builder, *checked);
  if (const auto *extreme = dyn_cast<MinMaxIntrinsic>(&call))
    return builder.CreateSelect(
        builder.CreateICmp(extreme->getPredicate(), extreme->getLHS(), extreme->getRHS()),
        extreme->getLHS(), extreme->getRHS());
  if (const auto *order = dyn_cast<CmpIntrinsic>(&call)) {
    const auto holds = [&](CmpInst::Predicate predicate) {
      return builder.CreateZExt(builder.CreateICmp(predicate, order->getLHS(), order->getRHS()),
                                call.getType());
    };
    Value *greater = holds(order->getGTPredicate());
    return builder.CreateSub(greater, holds(order->getLTPredicate()));
  }
  switch (call.getIntrinsicID()) {
  case Intrinsic::abs: {
    Value *negated = builder.CreateNeg(call.getArgOperand(0));
    return builder.CreateSelect(builder.CreateIsNeg(call.getArgOperand(0)), negated,
                                call.getArgOperand(0));
  }
  case Intrinsic::ctlz:
  case Intrinsic::cttz:
  case Intrinsic::ctpop:
    return emitBitCount(builder, call.getIntrinsicID(), call.getArgOperand(0));
  case Intrinsic::bswap:
    return emitReversal(builder, call.getArgOperand(0), 8);
  case Intrinsic::bitreverse:
    return emitReversal(builder, call.getArgOperand(0), 1);
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return emitFunnelShift(builder, call);
  default:
    return nullptr;
  }
}

} // namespace ompspirv
