// No device has the x87 format of the host's long double, so its arithmetic becomes calls of
// deviceRTL/LongDouble.cpp, which gives the same bits. What is left, such as libm, is refused
// later.
#include "program/Program.h"

namespace ompspirv {
namespace {

constexpr unsigned width = 80;

class Lowering {
public:
  explicit Lowering(Instruction &instruction) : instruction(instruction), builder(&instruction) {}

  /// Null if the runtime has nothing for the instruction.
  Value *emit() {
    switch (instruction.getOpcode()) {
    case Instruction::FAdd:
      return compute(service::x87Add, {operand(0), operand(1)});
    case Instruction::FSub:
      return compute(service::x87Add, {operand(0), builder.CreateXor(operand(1), signBit())});
    case Instruction::FMul:
      return compute(service::x87Multiply, {operand(0), operand(1)});
    case Instruction::FDiv:
      return compute(service::x87Divide, {operand(0), operand(1)});
    case Instruction::FNeg:
      return builder.CreateXor(operand(0), signBit());
    case Instruction::FCmp:
      // The runtime gives one bit, for equal, greater, less or unordered. An LLVM predicate's
      // number has the bits of the outcomes that make it true.
      return builder.CreateIsNotNull(
          builder.CreateAnd(call(service::x87Compare, {operand(0), operand(1)}),
                            cast<FCmpInst>(instruction).getPredicate()));
    case Instruction::Call:
      return emitIntrinsic();
    default:
      return isa<CastInst>(instruction) ? emitConversion(cast<CastInst>(instruction)) : nullptr;
    }
  }

  void replaceBy(Value *bits) {
    replaceInstruction(&instruction, builder.CreateBitCast(bits, instruction.getType()));
  }

private:
  Value *emitIntrinsic() {
    switch (cast<CallInst>(instruction).getIntrinsicID()) {
    case Intrinsic::fabs:
      return builder.CreateAnd(operand(0), ~signBit());
    case Intrinsic::fmuladd:
      return compute(service::x87Add,
                     {compute(service::x87Multiply, {operand(0), operand(1)}), operand(2)});
    default:
      return nullptr;
    }
  }

  Value *emitConversion(CastInst &conversion) {
    const bool widens = conversion.getType()->isX86_FP80Ty();
    Type *other = widens ? conversion.getSrcTy() : conversion.getType();
    Type *word = builder.getInt64Ty();
    if (other->isFloatTy() || other->isDoubleTy()) {
      Value *precision = builder.getInt32(other->getFPMantissaWidth());
      Type *bits = builder.getIntNTy(other->getPrimitiveSizeInBits());
      return widens
                 ? compute(service::x87FromReal, {builder.CreateZExt(operand(0), word), precision})
                 : builder.CreateTrunc(call(service::x87ToReal, {operand(0), precision}), bits);
    }
    if (!other->isIntegerTy() || other->getIntegerBitWidth() > 64)
      return nullptr;
    if (!widens)
      return builder.CreateTrunc(call(service::x87ToInteger, {operand(0)}), other);
    const bool isSigned = isa<SIToFPInst>(conversion);
    return compute(service::x87FromInteger,
                   {builder.CreateIntCast(operand(0), word, isSigned), builder.getInt32(isSigned)});
  }

  static APInt signBit() { return APInt::getSignMask(width); }

  Value *operand(unsigned index) {
    Value *value = instruction.getOperand(index);
    return builder.CreateBitCast(value,
                                 builder.getIntNTy(value->getType()->getPrimitiveSizeInBits()));
  }

  /// A long double travels as two arguments: its significand, and its sign and exponent.
  Value *call(const KnownFunction &operation, ArrayRef<Value *> operands) {
    SmallVector<Value *> arguments;
    for (Value *value : operands)
      if (value->getType()->isIntegerTy(width))
        arguments.append(
            {builder.CreateTrunc(value, builder.getInt64Ty()),
             builder.CreateTrunc(builder.CreateLShr(value, 64), builder.getInt32Ty())});
      else
        arguments.push_back(value);
    return emitCall(builder, operation, arguments);
  }

  /// The sign and exponent of the result come back through a pointer.
  Value *compute(const KnownFunction &operation, SmallVector<Value *> operands) {
    Type *bits = builder.getIntNTy(width);
    AllocaInst *top = createLocal(*instruction.getFunction(), builder.getInt32Ty());
    operands.push_back(top);
    Value *low = builder.CreateZExt(call(operation, operands), bits);
    Value *high = builder.CreateZExt(builder.CreateLoad(builder.getInt32Ty(), top), bits);
    return builder.CreateOr(low, builder.CreateShl(high, 64));
  }

  Instruction &instruction;
  IRBuilder<> builder;
};

} // namespace

void lowerLongDouble(Program &program) {
  for (Function &function : *program.module) {
    // SPIR-V has no type in which to pass or return a long double, so such calls must go.
    if (!function.isDeclaration() &&
        any_of(function.getFunctionType()->subtypes(), std::mem_fn(&Type::isX86_FP80Ty)))
      forceInlining(function);
    for (Instruction *instruction : instructionsOf<Instruction>(function))
      if (unsupportedArithmetic(*instruction) == "long double") {
        Lowering lowering(*instruction);
        if (Value *bits = lowering.emit())
          lowering.replaceBy(bits);
      }
  }
}

} // namespace ompspirv
