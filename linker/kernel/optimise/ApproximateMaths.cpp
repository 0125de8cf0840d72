// Takes up what -ffast-math and its parts allow. Drivers ignore such flags or stumble over them, so
// each freedom becomes the instruction that uses it. Without a flag nothing changes. A CPU only
// fuses products with sums, which is flang's default.
#include "ir/Builtins.h"
#include "kernel/Unit.h"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/MathExtras.h>

namespace ompspirv {
namespace {

using namespace PatternMatch;

class Approximator {
public:
  explicit Approximator(Instruction &exact) : exact(exact), builder(&exact) {}

  /// Null if the instruction stays.
  Value *emit(bool isGpu) {
    if (exact.hasAllowContract() &&
        is_contained({Instruction::FAdd, Instruction::FSub}, exact.getOpcode()))
      return emitFused();
    if (!isGpu || !exact.getType()->isFloatTy() || !exact.hasApproxFunc())
      return nullptr;
    if (exact.getOpcode() == Instruction::FDiv)
      return exact.hasAllowReciprocal() ? emitQuotient(exact.getOperand(0), exact.getOperand(1))
                                        : nullptr;
    const auto *call = dyn_cast<IntrinsicInst>(&exact);
    return call != nullptr ? emitFunction(call->getIntrinsicID(), call->getArgOperand(0)) : nullptr;
  }

private:
  Value *emitFused() {
    const bool subtracts = exact.getOpcode() == Instruction::FSub;
    for (const unsigned side : {0, 1}) {
      Value *a = nullptr;
      Value *b = nullptr;
      Value *other = exact.getOperand(1 - side);
      if (match(exact.getOperand(side), m_OneUse(m_FMul(m_Value(a), m_Value(b)))) &&
          cast<Instruction>(exact.getOperand(side))->hasAllowContract())
        return builder.CreateIntrinsic(
            exact.getType(), Intrinsic::fmuladd,
            {subtracts && side == 1 ? builder.CreateFNeg(a) : a, b,
             subtracts && side == 0 ? builder.CreateFNeg(other) : other});
    }
    return nullptr;
  }

  Value *emitQuotient(Value *dividend, Value *divisor) {
    Value *square = nullptr;
    Value *inverse = match(divisor, m_Sqrt(m_Value(square))) ? native("rsqrt", square)
                                                             : native("recip", divisor);
    return match(dividend, m_FPOne()) ? inverse : builder.CreateFMul(dividend, inverse);
  }

  Value *emitFunction(Intrinsic::ID id, Value *x) {
    switch (id) {
    case Intrinsic::sqrt:
      return native("sqrt", x);
    case Intrinsic::sin:
      return native("sin", x);
    case Intrinsic::cos:
      return native("cos", x);
    case Intrinsic::tan:
      return emitQuotient(native("sin", x), native("cos", x));
    case Intrinsic::exp2:
      return native("exp2", x);
    case Intrinsic::exp:
      return native("exp2", times(x, numbers::log2e));
    case Intrinsic::exp10:
      return native("exp2", times(x, numbers::ln10 / numbers::ln2));
    case Intrinsic::log2:
      return native("log2", x);
    case Intrinsic::log:
      return times(native("log2", x), numbers::ln2);
    case Intrinsic::log10:
      return times(native("log2", x), numbers::ln2 / numbers::ln10);
    case Intrinsic::pow:
      return emitPower(x, exact.getOperand(1));
    default:
      return nullptr;
    }
  }

  /// The logarithm knows no negative base and no 0 to the power of 0, which are not approximations.
  Value *emitPower(Value *base, Value *exponent) {
    Value *size = native(
        "exp2", builder.CreateFMul(
                    exponent, native("log2", builder.CreateUnaryIntrinsic(Intrinsic::fabs, base))));
    Value *half = times(exponent, 0.5);
    Value *isOdd =
        builder.CreateFCmpONE(half, builder.CreateUnaryIntrinsic(Intrinsic::trunc, half));
    Value *zero = ConstantFP::getZero(base->getType());
    Value *power = builder.CreateSelect(builder.CreateAnd(isOdd, builder.CreateFCmpOLT(base, zero)),
                                        builder.CreateFNeg(size), size);
    return builder.CreateSelect(builder.CreateFCmpOEQ(exponent, zero),
                                ConstantFP::get(base->getType(), 1), power);
  }

  Value *native(StringRef name, Value *x) {
    return emitBuiltin(builder, "ocl_native_" + name, x->getType(), x);
  }
  Value *times(Value *x, double factor) {
    return builder.CreateFMul(x, ConstantFP::get(x->getType(), factor));
  }

  Instruction &exact;
  IRBuilder<> builder;
};

} // namespace

void approximateMaths(Unit &unit) {
  // Backwards, so that a division still sees the square root that it divides by.
  const SmallVector<Instruction *> all = instructionsOf<Instruction>(*unit.module);
  for (Instruction *instruction : reverse(all))
    if (isa<FPMathOperator>(instruction) && !instruction->use_empty())
      if (Value *approximation = Approximator(*instruction).emit(unit.isGpu()))
        replaceInstruction(instruction, approximation);
}

} // namespace ompspirv
