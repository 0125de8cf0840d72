#include "kernel/analysis/LoopSizes.h"

namespace ompspirv {
namespace {

/// Computes values again at the builder, with a loop's variables as they are when it starts.
class Estimator {
public:
  Estimator(IRBuilderBase &builder, const CallInst *fork) : builder(builder), fork(fork) {}

  Value *of(Value *value) {
    if (auto *parameter = dyn_cast<Argument>(value);
        parameter != nullptr && fork != nullptr && parameter->getParent() != fork->getFunction())
      return of(fork->getArgOperand(parameter->getArgNo()));
    auto *instruction = dyn_cast<Instruction>(value);
    if (instruction == nullptr)
      return isa<UndefValue>(value) ? nullptr : value;
    // The null also ends the way round a loop.
    if (const auto [known, isNew] = estimates.try_emplace(value, nullptr); !isNew)
      return known->second;
    Value *estimate = compute(*instruction);
    return estimates[value] = estimate;
  }

private:
  Value *compute(Instruction &instruction) {
    if (auto *phi = dyn_cast<PHINode>(&instruction)) {
      for (Value *incoming : phi->incoming_values())
        if (Value *estimate = of(incoming))
          return estimate;
      return nullptr;
    }
    const StringRef name = calleeName(&instruction);
    if (name == primitive::teamNumber)
      return builder.CreateTrunc(builder.CreateLShr(emitField(builder, LaunchField::TripCount), 1),
                                 instruction.getType());
    if (name == primitive::threadNumber || name == primitive::teamSize)
      return builder.getInt32(name == primitive::teamSize ? 1 : 0);
    // A divisor that is not constant may be zero here, unlike where the division stood.
    const bool divides = instruction.isIntDivRem() && !isa<Constant>(instruction.getOperand(1));
    if (instruction.mayReadOrWriteMemory() ||
        !(divides || isSafeToSpeculativelyExecute(&instruction)))
      return nullptr;
    SmallVector<Value *> operands;
    for (Value *operand : instruction.operand_values())
      operands.push_back(of(operand));
    if (is_contained(operands, nullptr))
      return nullptr;
    if (divides)
      operands.back() = builder.CreateBinaryIntrinsic(Intrinsic::smax, operands.back(),
                                                      ConstantInt::get(instruction.getType(), 1));
    Instruction *copy = builder.Insert(instruction.clone());
    copy->dropPoisonGeneratingAnnotations();
    for (const auto [use, operand] : zip(copy->operands(), operands))
      use.set(operand);
    return copy;
  }

  IRBuilderBase &builder;
  const CallInst *fork;
  DenseMap<const Value *, Value *> estimates;
};

} // namespace

Value *emitEstimate(IRBuilderBase &builder, Value *size, const CallInst *fork) {
  Value *estimate = Estimator(builder, fork).of(size);
  return estimate != nullptr ? builder.CreateZExtOrTrunc(estimate, builder.getInt64Ty()) : nullptr;
}

Value *emitLoopSizeEstimate(IRBuilderBase &builder, Function &region, const CallInst *fork) {
  const SmallVector<CallInst *> notes = callsIn(region, primitive::loopSize);
  return notes.empty() ? nullptr : emitEstimate(builder, notes.front()->getArgOperand(0), fork);
}

} // namespace ompspirv
