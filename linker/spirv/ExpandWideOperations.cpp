// Reduces what is done with integers of more than 64 bits to the operations that SplitIntegers.cpp
// knows, and keeps types that will be split out of function signatures.
#include "spirv/Legalise.h"

#include <llvm/Transforms/Utils/IntegerDivision.h>

namespace ompspirv {
namespace {

bool isWide(const Type *type) { return type->isIntegerTy() && type->getIntegerBitWidth() > 64; }

/// The same conversion for `float` and for `double`.
using Conversion = std::pair<const KnownFunction &, const KnownFunction &>;
constexpr Conversion fromWords{service::floatFromWords, service::doubleFromWords};
constexpr Conversion highWord{service::floatHighWord, service::doubleHighWord};
constexpr Conversion lowWord{service::floatLowWord, service::doubleLowWord};

Value *emitConversion(Unit &unit, IRBuilderBase &builder, Type *real, Conversion conversion,
                      ArrayRef<Value *> arguments) {
  return emitCall(builder,
                  unit.extractor.import(real->isFloatTy() ? conversion.first : conversion.second),
                  arguments);
}

Value *emitToReal(Unit &unit, IRBuilderBase &builder, Value *integer, Type *real, bool isSigned) {
  integer = builder.CreateIntCast(integer, builder.getInt128Ty(), isSigned);
  Value *isNegative = isSigned ? builder.CreateIsNeg(integer) : builder.getFalse();
  Value *size = builder.CreateSelect(isNegative, builder.CreateNeg(integer), integer);
  Value *high = builder.CreateTrunc(builder.CreateLShr(size, 64), builder.getInt64Ty());
  Value *result = emitConversion(unit, builder, real, fromWords,
                                 {high, builder.CreateTrunc(size, high->getType())});
  return builder.CreateFPCast(builder.CreateSelect(isNegative, builder.CreateFNeg(result), result),
                              real);
}

Value *emitToInteger(Unit &unit, IRBuilderBase &builder, Value *real, Type *integer) {
  if (real->getType()->isHalfTy())
    real = builder.CreateFPExt(real, builder.getFloatTy());
  Value *size = builder.CreateUnaryIntrinsic(Intrinsic::fabs, real);
  Value *high =
      builder.CreateZExt(emitConversion(unit, builder, real->getType(), highWord, size), integer);
  Value *low =
      builder.CreateZExt(emitConversion(unit, builder, real->getType(), lowWord, size), integer);
  Value *whole = builder.CreateOr(builder.CreateShl(high, 64), low);
  return builder.CreateSelect(builder.CreateFCmpOLT(real, ConstantFP::getZero(real->getType())),
                              builder.CreateNeg(whole), whole);
}

void expandConversion(Unit &unit, CastInst *cast) {
  const bool toReal = isa<SIToFPInst, UIToFPInst>(cast);
  Type *integer = toReal ? cast->getSrcTy() : cast->getDestTy();
  if (!isWide(integer))
    return;
  if (integer->getIntegerBitWidth() > 128)
    throw Error("converting between floating point and an integer of more than 128 bits is not "
                "supported on the device");
  IRBuilder<> builder(cast);
  replaceInstruction(cast, toReal ? emitToReal(unit, builder, cast->getOperand(0),
                                               cast->getDestTy(), isa<SIToFPInst>(cast))
                                  : emitToInteger(unit, builder, cast->getOperand(0), integer));
}

} // namespace

void expandWideOperations(Unit &unit) {
  const auto willBeSplit = [](const Type *type) {
    return isOddType(type) || type->isAggregateType();
  };
  for (Function &function : *unit.module)
    if (!function.isDeclaration() && any_of(function.getFunctionType()->subtypes(), willBeSplit))
      forceInlining(function);
  unit.run("always-inline,globaldce,function(lower-switch)");

  for (Instruction *instruction : instructionsOf<Instruction>(*unit.module)) {
    if (isa<SIToFPInst, UIToFPInst, FPToSIInst, FPToUIInst>(instruction)) {
      expandConversion(unit, cast<CastInst>(instruction));
    } else if (instruction->isIntDivRem() && isWide(instruction->getType())) {
      const bool divides =
          is_contained({Instruction::SDiv, Instruction::UDiv}, instruction->getOpcode());
      (divides ? expandDivision : expandRemainder)(cast<BinaryOperator>(instruction));
    }
  }
}

} // namespace ompspirv
