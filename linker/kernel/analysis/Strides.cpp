#include "kernel/analysis/Strides.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace ompspirv {
namespace {

/// Estimates by how much values change when one counter goes up by 1.
class Strides {
public:
  static constexpr uint64_t large = 64;

  Strides(CounterStep counterStep, const CallInst *fork) : counterStep(counterStep), fork(fork) {}

  uint64_t of(const Value *value) {
    if (const auto *parameter = dyn_cast<Argument>(value);
        parameter != nullptr && fork != nullptr &&
        parameter->getParent() == fork->getCalledFunction())
      return of(fork->getArgOperand(parameter->getArgNo()));
    const auto *instruction = dyn_cast<Instruction>(value);
    if (instruction == nullptr)
      return 0;
    if (const auto [known, isNew] = strides.try_emplace(value, 0); !isNew)
      return known->second;
    const uint64_t stride = std::min(compute(*instruction), large);
    return strides[value] = stride;
  }

private:
  uint64_t compute(const Instruction &value) {
    if (const std::optional<uint64_t> step = counterStep(value))
      return *step;
    if (const auto *step = dyn_cast<GetElementPtrInst>(&value)) {
      uint64_t stride = of(step->getPointerOperand());
      for (auto index = gep_type_begin(step); index != gep_type_end(step); ++index)
        if (index.isSequential())
          stride +=
              of(index.getOperand()) * index.getSequentialElementStride(value.getDataLayout());
      return stride;
    }
    // That is how LLVM spells a sign extension of the low bits, with or without a factor.
    using namespace PatternMatch;
    const Value *low = nullptr;
    uint64_t up = 0;
    uint64_t down = 0;
    if (match(&value, m_Shr(m_Shl(m_Value(low), m_ConstantInt(up)), m_ConstantInt(down))) &&
        up >= down)
      return of(low) << std::min<uint64_t>(up - down, Log2_64(large));
    uint64_t most = 0;
    for (const Value *operand : value.operand_values())
      most = std::max(most, of(operand));
    if (!isa<MulOperator, ShlOperator, LoadInst, CallInst>(value))
      return most;
    const auto *factor =
        isa<BinaryOperator>(value) ? dyn_cast<ConstantInt>(value.getOperand(1)) : nullptr;
    if (factor == nullptr)
      return most * large;
    const uint64_t size = factor->getValue().abs().getLimitedValue(large);
    return isa<ShlOperator>(value) ? most << std::min<uint64_t>(size, Log2_64(large)) : most * size;
  }

  CounterStep counterStep;
  const CallInst *fork;
  DenseMap<const Value *, uint64_t> strides;
};

} // namespace

AccessPattern::AccessPattern(const Loop &loop, const LoopInfo &loops, CounterStep counterStep,
                             const CallInst *fork) {
  Strides strides(counterStep, fork);
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block)
      if (const Value *address = getLoadStorePointerOperand(&instruction))
        if (strides.of(address) == Strides::large)
          scattered += uint64_t{1} << 3 * std::min(loops.getLoopDepth(block), 8U);
}

std::optional<uint64_t> stepOfThreads(const Instruction &value) {
  return calleeName(&value) == primitive::threadNumber ? std::optional(1) : std::nullopt;
}

std::optional<uint64_t> stepOfTeams(const Instruction &value) {
  return calleeName(&value) == primitive::teamNumber ? std::optional(1) : std::nullopt;
}

std::optional<uint64_t> stepOfWorkers(const Instruction &value) {
  return stepOfThreads(value) ? stepOfThreads(value) : stepOfTeams(value);
}

std::optional<uint64_t> stepOfLevel(const Instruction &value, unsigned level) {
  if (calleeName(&value) != primitive::loopIndex)
    return std::nullopt;
  return constantArgument(cast<CallInst>(&value), 1) == level ? 1 : 0;
}

} // namespace ompspirv
