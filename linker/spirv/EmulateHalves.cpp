// For a driver without `half`, such as PoCL. Each `_Float16` is then carried as a 16-bit integer,
// and widened for each operation. A float has over twice its digits, so rounding the result again
// gives what one rounding would have.
#include "spirv/Legalise.h"

#include <llvm/Transforms/Utils/ValueMapper.h>

namespace ompspirv {
namespace {

constexpr unsigned halfDigits = 10;
constexpr unsigned halfBias = 15;
constexpr unsigned halfSign = 0x8000;
constexpr unsigned halfInfinity = 0x7c00;
constexpr unsigned halfNan = 0x7e00;

bool isHalf(const Value *value) { return value->getType()->getScalarType()->isHalfTy(); }

bool containsHalf(const Type *type) {
  return type->isHalfTy() || any_of(type->subtypes(), containsHalf);
}

/// Converts between halves and a wider type, which may be a vector, with integer operations.
class Converter {
public:
  Converter(IRBuilderBase &builder, Type *real)
      : builder(builder), real(real), width(real->getScalarSizeInBits()),
        integer(real->getWithNewType(builder.getIntNTy(width))),
        narrow(real->getWithNewType(builder.getInt16Ty())),
        digits(real->getScalarType()->getFPMantissaWidth() - 1), gap(digits - halfDigits),
        bias(APFloat::semanticsMaxExponent(real->getScalarType()->getFltSemantics())) {}

  Value *emitWidened(Value *half) {
    Value *bits = builder.CreateZExt(builder.CreateBitCast(half, narrow), integer);
    Value *size = builder.CreateAnd(bits, halfSign - 1);
    Value *moved = builder.CreateShl(size, gap);
    Value *normal = builder.CreateAdd(moved, powerOfTwo(-int{halfBias}));
    Value *subnormal = asBits(builder.CreateFSub(asReal(builder.CreateOr(size, subnormalBase())),
                                                 asReal(subnormalBase())));
    Value *wide = builder.CreateSelect(
        builder.CreateICmpUGE(size, number(halfInfinity)), builder.CreateOr(moved, infinity()),
        builder.CreateSelect(builder.CreateICmpULT(size, number(1 << halfDigits)), subnormal,
                             normal));
    return asReal(
        builder.CreateOr(wide, builder.CreateShl(builder.CreateAnd(bits, halfSign), width - 16)));
  }

  /// Rounds to the nearest, and a tie to even.
  Value *emitNarrowed(Value *wide) {
    Value *bits = asBits(wide);
    Value *size = builder.CreateAnd(bits, APInt::getSignedMaxValue(width));
    Value *rounding = builder.CreateAdd(builder.CreateAnd(builder.CreateLShr(size, gap), 1),
                                        number((uint64_t{1} << (gap - 1)) - 1));
    Value *normal = builder.CreateLShr(
        builder.CreateAdd(builder.CreateSub(size, powerOfTwo(-int{halfBias})), rounding), gap);
    Value *subnormal = asBits(builder.CreateFAdd(asReal(size), asReal(subnormalBase())));
    Value *finite = builder.CreateSelect(builder.CreateICmpULT(size, powerOfTwo(1 - int{halfBias})),
                                         subnormal, normal);
    Value *other = builder.CreateSelect(builder.CreateICmpUGT(size, infinity()), number(halfNan),
                                        number(halfInfinity));
    Value *half = builder.CreateOr(
        builder.CreateSelect(builder.CreateICmpULT(size, powerOfTwo(halfBias + 1)), finite, other),
        builder.CreateAnd(builder.CreateLShr(bits, width - 16), halfSign));
    return builder.CreateBitCast(builder.CreateTrunc(half, narrow),
                                 real->getWithNewType(builder.getHalfTy()));
  }

private:
  Value *number(uint64_t value) { return ConstantInt::get(integer, value); }
  Value *powerOfTwo(int exponent) {
    return number(static_cast<uint64_t>(bias + exponent) << digits);
  }
  Value *infinity() { return powerOfTwo(bias + 1); }
  /// Its last digit is worth the smallest half. Added to a subnormal half, it has that one's bits.
  Value *subnormalBase() { return powerOfTwo(static_cast<int>(gap + 1 - halfBias)); }
  Value *asBits(Value *value) { return builder.CreateBitCast(value, integer); }
  Value *asReal(Value *value) { return builder.CreateBitCast(value, real); }

  IRBuilderBase &builder;
  Type *real;
  unsigned width;
  Type *integer;
  Type *narrow;
  unsigned digits;
  unsigned gap;
  int bias;
};

/// Others only move their operands' bits.
bool computesWithHalves(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return (isHalf(&instruction) || any_of(instruction.operand_values(), isHalf)) &&
         (call != nullptr ? builtinName(*call->getCalledFunction()).starts_with("ocl_")
                          : isa<UnaryOperator, BinaryOperator, FCmpInst, CastInst>(instruction) &&
                                !isa<BitCastInst>(instruction));
}

/// The float that a sum rounds to, made odd if it is inexact, so that it can be rounded again.
Value *emitSumToOdd(IRBuilderBase &builder, Value *a, Value *b) {
  Type *integer = a->getType()->getWithNewType(builder.getInt32Ty());
  Value *sum = builder.CreateFAdd(a, b);
  Value *ofB = builder.CreateFSub(sum, a);
  Value *lost = builder.CreateFAdd(builder.CreateFSub(a, builder.CreateFSub(sum, ofB)),
                                   builder.CreateFSub(b, ofB));
  Value *bits = builder.CreateBitCast(sum, integer);
  Value *towardsZero = builder.CreateSub(
      bits, builder.CreateLShr(builder.CreateXor(bits, builder.CreateBitCast(lost, integer)), 31));
  return builder.CreateSelect(builder.CreateFCmpONE(lost, ConstantFP::getZero(a->getType())),
                              builder.CreateBitCast(builder.CreateOr(towardsZero, 1), a->getType()),
                              sum);
}

Value *emitWideForm(IRBuilderBase &builder, Instruction &instruction) {
  const auto wider = [&](Value *value) {
    return isHalf(value) ? value->getType()->getWithNewType(builder.getFloatTy())
                         : value->getType();
  };
  SmallVector<Value *> operands;
  for (Value *operand : instruction.operand_values())
    if (!isa<Function>(operand))
      operands.push_back(isHalf(operand) ? Converter(builder, wider(operand)).emitWidened(operand)
                                         : operand);
  if (isa<FPTruncInst>(instruction))
    return operands[0];
  if (auto *conversion = dyn_cast<CastInst>(&instruction))
    return builder.CreateCast(conversion->getOpcode(), operands[0], wider(conversion));
  if (const auto *comparison = dyn_cast<FCmpInst>(&instruction))
    return builder.CreateFCmp(comparison->getPredicate(), operands[0], operands[1]);
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (call == nullptr)
    return builder.CreateNAryOp(instruction.getOpcode(), operands);
  const StringRef name = builtinName(*call->getCalledFunction());
  // The product of two halves is exact, but has too many digits for the rule above.
  return name == "ocl_fma"
             ? emitSumToOdd(builder, builder.CreateFMul(operands[0], operands[1]), operands[2])
             : emitBuiltin(builder, name, wider(&instruction), operands);
}

/// Turns `half` into `i16` in every type and constant.
class Retyper final : public ValueMapTypeRemapper, public ValueMaterializer {
public:
  Type *remapType(Type *type) override {
    if (!containsHalf(type))
      return type;
    const SmallVector<Type *> parts(
        map_range(type->subtypes(), [this](Type *part) { return remapType(part); }));
    if (const auto *members = dyn_cast<StructType>(type))
      return StructType::get(type->getContext(), parts, members->isPacked());
    if (type->isFunctionTy())
      return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), false);
    return type->isArrayTy() ? ArrayType::get(parts[0], type->getArrayNumElements())
                             : type->getWithNewType(Type::getInt16Ty(type->getContext()));
  }

  /// LLVM maps the other constants by their operands.
  Value *materialize(Value *value) override {
    if (!isa<ConstantFP, ConstantDataSequential>(value) || !containsHalf(value->getType()))
      return nullptr;
    if (const auto *array = dyn_cast<ConstantDataArray>(value))
      return ConstantDataArray::getRaw(array->getRawDataValues(), array->getNumElements(),
                                       remapType(array->getElementType()));
    return ConstantExpr::getBitCast(cast<Constant>(value), remapType(value->getType()));
  }
};

void retype(Module &module) {
  Retyper retyper;
  ValueToValueMapTy map;
  SmallVector<Function *> replaced;
  for (Function &old : module)
    if (!old.isDeclaration() && containsHalf(old.getFunctionType())) {
      Function *function =
          Function::Create(cast<FunctionType>(retyper.remapType(old.getFunctionType())),
                           old.getLinkage(), "", module);
      function->setCallingConv(old.getCallingConv());
      function->takeName(&old);
      function->splice(function->end(), &old);
      map[&old] = function;
      for (auto [from, to] : zip_equal(old.args(), function->args()))
        map[&from] = &to;
      replaced.push_back(&old);
    }
  for (Instruction *instruction : instructionsOf<Instruction>(module)) {
    // Some attributes fit only a floating-point value.
    if (auto *call = dyn_cast<CallInst>(instruction))
      call->setAttributes({});
    if (isa<FPMathOperator>(instruction) && containsHalf(instruction->getType()))
      instruction->copyFastMathFlags(FastMathFlags());
    RemapInstruction(instruction, map, RF_IgnoreMissingLocals | RF_ReuseAndMutateDistinctMDs,
                     &retyper, &retyper);
  }
  for (Function *old : replaced)
    old->eraseFromParent();
}

} // namespace

bool usesHalves(Unit &unit) {
  return any_of(instructionsOf<Instruction>(*unit.module), [](const Instruction *instruction) {
    const auto *local = dyn_cast<AllocaInst>(instruction);
    const auto *offset = dyn_cast<GetElementPtrInst>(instruction);
    return containsHalf(local != nullptr    ? local->getAllocatedType()
                        : offset != nullptr ? offset->getSourceElementType()
                                            : instruction->getType()) ||
           any_of(instruction->operand_values(),
                  [](const Value *operand) { return containsHalf(operand->getType()); });
  });
}

void emulateHalves(Unit &unit) {
  if (unit.features.has(Feature::Halves) || !usesHalves(unit))
    return;
  for (Instruction *instruction : instructionsOf<Instruction>(*unit.module)) {
    if (!computesWithHalves(*instruction))
      continue;
    IRBuilder<> builder(instruction);
    Value *wide = emitWideForm(builder, *instruction);
    replaceInstruction(instruction, isHalf(instruction)
                                        ? Converter(builder, wide->getType()).emitNarrowed(wide)
                                        : wide);
  }
  retype(*unit.module);
}

} // namespace ompspirv
