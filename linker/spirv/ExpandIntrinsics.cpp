// Leaves no intrinsic to the back end, which needs extensions for some and has the wrong built-in
// for others. Also expands the few instructions that SPIR-V lacks.
#include "ir/Builtins.h"
#include "ir/Maths.h"
#include "spirv/IntegerIntrinsics.h"
#include "spirv/Legalise.h"

#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

namespace ompspirv {
namespace {

StringRef builtinFor(Intrinsic::ID id) {
  // These allow what the table's function does.
  id = id == Intrinsic::fmuladd      ? Intrinsic::fma
       : id == Intrinsic::minimumnum ? Intrinsic::minnum
       : id == Intrinsic::maximumnum ? Intrinsic::maxnum
                                     : id;
  const MathsFunction *maths =
      id != Intrinsic::not_intrinsic ? findMaths(&MathsFunction::intrinsic, id) : nullptr;
  return maths != nullptr ? StringRef(maths->builtin) : "";
}

Value *emitBits(IRBuilderBase &builder, Value *real) {
  return builder.CreateBitCast(real, real->getType()->getWithNewType(builder.getIntNTy(
                                         real->getType()->getScalarSizeInBits())));
}

/// Without the sign, the classes are consecutive ranges of bit patterns.
Value *emitClassTest(IRBuilderBase &builder, Value *real, FPClassTest classes) {
  const fltSemantics &format = real->getType()->getScalarType()->getFltSemantics();
  const APInt infinity = APFloat::getInf(format).bitcastToAPInt();
  const APInt sign = APInt::getSignMask(infinity.getBitWidth());
  const std::array<std::pair<FPClassTest, APInt>, 6> ends{
      {{fcZero, APInt(sign.getBitWidth(), 1)},
       {fcSubnormal, APFloat::getSmallestNormalized(format).bitcastToAPInt()},
       {fcNormal, infinity},
       {fcInf, infinity + 1},
       {fcSNan, APFloat::getQNaN(format).bitcastToAPInt()},
       {fcQNan, sign}}};
  Value *bits = emitBits(builder, real);
  Value *size = builder.CreateAnd(bits, ~sign);
  Value *result = Constant::getNullValue(CmpInst::makeCmpResultType(real->getType()));
  APInt begin = APInt::getZero(sign.getBitWidth());
  for (const auto &[kind, end] : ends) {
    if (const FPClassTest wanted = classes & kind; wanted != fcNone) {
      Value *matches =
          builder.CreateICmpULT(builder.CreateSub(size, ConstantInt::get(size->getType(), begin)),
                                ConstantInt::get(size->getType(), end - begin));
      if (wanted != kind)
        matches = builder.CreateAnd(matches, (wanted & fcNegative) != fcNone
                                                 ? builder.CreateIsNeg(bits)
                                                 : builder.CreateIsNotNeg(bits));
      result = builder.CreateOr(matches, result);
    }
    begin = end;
  }
  return result;
}

/// Unlike fmin and fmax, these give NaN if either operand is one, and order the two zeros.
Value *emitStrictExtreme(IRBuilderBase &builder, Value *a, Value *b, bool isMinimum) {
  Value *isLess = builder.CreateFCmpOLT(a, b);
  Value *isEqual = builder.CreateFCmpOEQ(a, b);
  Value *isLower = builder.CreateOr(
      isLess, builder.CreateAnd(isEqual, builder.CreateIsNeg(emitBits(builder, a))));
  Value *extreme = builder.CreateSelect(isLower, isMinimum ? a : b, isMinimum ? b : a);
  return builder.CreateSelect(builder.CreateFCmpUNO(a, b), ConstantFP::getQNaN(a->getType()),
                              extreme);
}

/// SPIR-V's conversion is undefined outside the integer's range. Fortran's `int` is not.
Value *emitSaturating(IRBuilderBase &builder, Value *number, Type *type, bool isSigned) {
  const unsigned bits = type->getScalarSizeInBits();
  const auto real = [number](double value) { return ConstantFP::get(number->getType(), value); };
  const double limit = std::ldexp(1.0, static_cast<int>(isSigned ? bits - 1 : bits));
  const APInt most = isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits);
  Value *result =
      isSigned ? builder.CreateFPToSI(number, type) : builder.CreateFPToUI(number, type);
  result = builder.CreateSelect(builder.CreateFCmpOGE(number, real(limit)),
                                ConstantInt::get(type, most), result);
  result = builder.CreateSelect(builder.CreateFCmpOLE(number, real(isSigned ? -limit : 0)),
                                ConstantInt::get(type, ~most), result);
  return builder.CreateSelect(builder.CreateFCmpUNO(number, number), Constant::getNullValue(type),
                              result);
}

unsigned lanesOf(const Type *type) {
  const auto *vector = dyn_cast<FixedVectorType>(type);
  return vector != nullptr ? vector->getNumElements() : 0;
}

/// LLVM expands the other reductions itself, but these only where there is no NaN.
Value *emitExtremeLane(IRBuilderBase &builder, Value *vector, Intrinsic::ID id) {
  while (vector->getType()->isVectorTy()) {
    const unsigned half = widthOf(vector->getType()) / 2;
    const auto emitHalf = [&](unsigned first) {
      return half == 1 ? builder.CreateExtractElement(vector, first)
                       : builder.CreateShuffleVector(vector, createSequentialMask(first, half, 0));
    };
    Value *low = emitHalf(0);
    Value *high = emitHalf(half);
    vector =
        id == Intrinsic::vector_reduce_fmin || id == Intrinsic::vector_reduce_fmax
            ? emitBuiltin(builder, id == Intrinsic::vector_reduce_fmin ? "ocl_fmin" : "ocl_fmax",
                          low->getType(), {low, high})
            : emitStrictExtreme(builder, low, high, id == Intrinsic::vector_reduce_fminimum);
  }
  return vector;
}

Value *emitIntrinsic(IRBuilderBase &builder, IntrinsicInst &call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  SmallVector<Value *> arguments(call.args());
  if (const StringRef name = builtinFor(id); !name.empty()) {
    if (const auto *vector = dyn_cast<VectorType>(call.getType());
        vector != nullptr && !arguments.back()->getType()->isVectorTy())
      arguments.back() = builder.CreateVectorSplat(vector->getElementCount(), arguments.back());
    return emitBuiltin(builder, "ocl_" + name, call.getType(), arguments);
  }
  switch (id) {
  case Intrinsic::lrint:
  case Intrinsic::llrint:
  case Intrinsic::lround:
  case Intrinsic::llround: {
    const bool toEven = id == Intrinsic::lrint || id == Intrinsic::llrint;
    return builder.CreateFPToSI(
        emitBuiltin(builder, toEven ? "ocl_rint" : "ocl_round", arguments[0]->getType(), arguments),
        call.getType());
  }
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
    return emitSaturating(builder, arguments[0], call.getType(), id == Intrinsic::fptosi_sat);
  case Intrinsic::is_fpclass:
    return emitClassTest(builder, arguments[0],
                         static_cast<FPClassTest>(constantArgument(&call, 1)));
  case Intrinsic::minimum:
  case Intrinsic::maximum:
    return emitStrictExtreme(builder, arguments[0], arguments[1], id == Intrinsic::minimum);
  case Intrinsic::vector_reduce_fmin:
  case Intrinsic::vector_reduce_fmax:
  case Intrinsic::vector_reduce_fminimum:
  case Intrinsic::vector_reduce_fmaximum:
    return emitExtremeLane(builder, arguments[0], id);
  case Intrinsic::ptrmask: {
    Value *address = builder.CreatePtrToInt(arguments[0], arguments[1]->getType());
    return builder.CreatePtrAdd(
        arguments[0], builder.CreateSub(builder.CreateAnd(address, arguments[1]), address));
  }
  case Intrinsic::annotation:
  case Intrinsic::arithmetic_fence:
  case Intrinsic::canonicalize:
  case Intrinsic::expect:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::ptr_annotation:
  case Intrinsic::strip_invariant_group:
    return arguments[0];
  case Intrinsic::invariant_start:
    return PoisonValue::get(call.getType());
  default:
    if (call.getType()->isVoidTy() &&
        (call.isAssumeLikeIntrinsic() || id == Intrinsic::prefetch || id == Intrinsic::fake_use))
      return nullptr;
    if (Value *result = emitIntegerIntrinsic(builder, call))
      return result;
    throw Error("the built-in ", Intrinsic::getBaseName(id).str(),
                " is not supported on the device");
  }
}

/// A cast that regroups lanes goes through one integer that holds them all.
Value *emitRegrouping(IRBuilderBase &builder, Value *from, Type *type) {
  Type *whole = builder.getIntNTy(type->getPrimitiveSizeInBits());
  Value *bits = lanesOf(from->getType()) == 0 ? builder.CreateBitCast(from, whole)
                                              : Constant::getNullValue(whole);
  for (unsigned lane = 0; lane < lanesOf(from->getType()); ++lane)
    bits = builder.CreateOr(
        bits, builder.CreateShl(coerce(builder, builder.CreateExtractElement(from, lane), whole),
                                uint64_t{lane} * from->getType()->getScalarSizeInBits()));
  Value *result = lanesOf(type) == 0 ? builder.CreateBitCast(bits, type) : PoisonValue::get(type);
  for (unsigned lane = 0; lane < lanesOf(type); ++lane)
    result = builder.CreateInsertElement(
        result,
        coerce(builder, builder.CreateLShr(bits, uint64_t{lane} * type->getScalarSizeInBits()),
               type->getScalarType()),
        lane);
  return result;
}

/// LLVM asks whether any or all lanes are true by comparing them as the bits of one integer.
Value *emitVote(IRBuilderBase &builder, Instruction &instruction) {
  using namespace PatternMatch;
  CmpPredicate predicate;
  Value *lanes = nullptr;
  const APInt *bits = nullptr;
  if (!match(&instruction, m_ICmp(predicate, m_BitCast(m_Value(lanes)), m_APInt(bits))) ||
      !ICmpInst::isEquality(predicate) || !lanes->getType()->isIntOrIntVectorTy(1) ||
      !(bits->isZero() || bits->isAllOnes()))
    return nullptr;
  Value *vote = emitBuiltin(builder, bits->isZero() ? "Any" : "All", builder.getInt1Ty(), lanes);
  return bits->isZero() == (predicate == CmpInst::ICMP_EQ) ? builder.CreateNot(vote) : vote;
}

} // namespace

void expandIntrinsics(Unit &unit) {
  IRBuilder<InstSimplifyFolder> builder(unit.module->getContext(),
                                        InstSimplifyFolder(unit.module->getDataLayout()));
  for (ICmpInst *comparison : instructionsOf<ICmpInst>(*unit.module)) {
    builder.SetInsertPoint(comparison);
    if (Value *vote = emitVote(builder, *comparison))
      replaceInstruction(comparison, vote);
  }
  for (Instruction *instruction : instructionsOf<Instruction>(*unit.module)) {
    builder.SetInsertPoint(instruction);
    Type *type = instruction->getType();
    if (auto *call = dyn_cast<IntrinsicInst>(instruction))
      replaceInstruction(call, emitIntrinsic(builder, *call));
    else if (instruction->getOpcode() == Instruction::FRem)
      replaceInstruction(instruction,
                         emitBuiltin(builder, "ocl_fmod", type,
                                     {instruction->getOperand(0), instruction->getOperand(1)}));
    else if (isa<BitCastInst>(instruction) &&
             lanesOf(type) != lanesOf(instruction->getOperand(0)->getType()))
      replaceInstruction(instruction, emitRegrouping(builder, instruction->getOperand(0), type));
    else if (isa<ExtractElementInst>(instruction) && isa<ConstantInt>(instruction->getOperand(1)))
      if (Value *lane =
              findScalarElement(instruction->getOperand(0),
                                cast<ConstantInt>(instruction->getOperand(1))->getZExtValue()))
        replaceInstruction(instruction, lane);
  }
}

} // namespace ompspirv
