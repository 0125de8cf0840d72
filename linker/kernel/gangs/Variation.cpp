#include "kernel/gangs/Variation.h"

#include "ir/Builtins.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include <bit>

namespace ompspirv {
namespace {

using enum Step::Needs;

unsigned bitsOf(const Value *value) {
  return value->getType()->isPointerTy() ? 64 : value->getType()->getScalarSizeInBits();
}

/// For an operation that looks only at the low bits of its operand, or only at the others.
std::optional<Step> withinBlock(int64_t result, int64_t step, unsigned lowBits, unsigned width) {
  if (lowBits < 63 && std::abs(step) * (width - 1) >= int64_t{1} << lowBits)
    return std::nullopt;
  return Step{result, SameHighBits, lowBits};
}

std::optional<Step> stepOfMasking(int64_t step, uint64_t mask, unsigned width) {
  const unsigned dropped = std::countr_zero(mask);
  if (dropped > static_cast<unsigned>(std::countr_zero(static_cast<uint64_t>(step))))
    return withinBlock(0, step, dropped, width);
  return withinBlock(step, step, dropped + std::countr_one(mask >> dropped), width);
}

/// Of an instruction whose second operand is a constant.
std::optional<Step> stepWithConstant(const Instruction &instruction, int64_t step,
                                     const APInt &constant, unsigned width) {
  const unsigned bits = bitsOf(&instruction);
  const uint64_t amount = constant.getLimitedValue(bits - 1);
  const auto times = [step](uint64_t factor) { return static_cast<int64_t>(step * factor); };
  switch (instruction.getOpcode()) {
  case Instruction::Mul:
    return Step{times(constant.getZExtValue())};
  case Instruction::Shl:
    return Step{times(uint64_t{1} << amount)};
  case Instruction::LShr:
  case Instruction::AShr:
    if (step >> amount << amount != step)
      return withinBlock(0, step, amount, width);
    return Step{step >> amount,
                instruction.getOpcode() == Instruction::AShr ? NoSignedWrap : SameHighBits, bits};
  case Instruction::And:
    return constant.isZero() ? Step{} : stepOfMasking(step, constant.getZExtValue(), width);
  default:
    return std::nullopt;
  }
}

std::optional<Step> deriveStep(const Instruction &instruction, const Variation &variation,
                               unsigned width) {
  if (!instruction.getType()->isIntOrPtrTy() || !hasVectorsOf(instruction.getType()) ||
      instruction.mayReadOrWriteMemory())
    return std::nullopt;
  if (asScaledQuotient(instruction, variation))
    return Step{0, SameScaledQuotient};
  SmallVector<int64_t, 3> steps;
  for (const Value *operand : instruction.operand_values()) {
    const std::optional<Step> step = variation.stepOf(operand);
    if (!step)
      return std::nullopt;
    steps.push_back(step->size);
  }
  const auto *constant = dyn_cast<ConstantInt>(instruction.getOperand(steps.size() - 1));
  if (instruction.isIntDivRem()) {
    if (!variation.isUniform(instruction.getOperand(1)) || steps[0] < 0 ||
        (constant != nullptr && constant->getValue().ule(steps[0] * (width - 1))))
      return std::nullopt;
    const bool divides =
        is_contained({Instruction::UDiv, Instruction::SDiv}, instruction.getOpcode());
    return Step{divides ? 0 : steps[0], SameQuotient};
  }
  if (all_of(steps, [](int64_t step) { return step == 0; }))
    return isSafeToSpeculativelyExecute(&instruction) ? std::optional(Step{}) : std::nullopt;

  switch (instruction.getOpcode()) {
  case Instruction::Add:
  case Instruction::GetElementPtr:
    return Step{steps[0] + steps[1]};
  case Instruction::Sub:
    return Step{steps[0] - steps[1]};
  case Instruction::Trunc:
  case Instruction::Freeze:
  case Instruction::AddrSpaceCast:
  case Instruction::PtrToInt:
    return Step{steps[0]};
  case Instruction::ZExt:
  case Instruction::IntToPtr:
    return bitsOf(instruction.getOperand(0)) == 64
               ? Step{steps[0]}
               : Step{steps[0], SameHighBits, bitsOf(instruction.getOperand(0))};
  case Instruction::SExt:
    return Step{steps[0], NoSignedWrap, bitsOf(instruction.getOperand(0))};
  case Instruction::Select:
    return steps[0] == 0 && steps[1] == steps[2] ? std::optional(Step{steps[1]}) : std::nullopt;
  case Instruction::Xor:
    if (constant != nullptr && constant->isMinusOne())
      return Step{-steps[0]};
    return std::nullopt;
  default:
    return constant != nullptr && isa<BinaryOperator>(instruction)
               ? stepWithConstant(instruction, steps[0], constant->getValue(), width)
               : std::nullopt;
  }
}

/// Whether it must run once for each lane, even if all give it the same operands.
bool countsEachLane(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (call == nullptr)
    return isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction);
  // A function of the program's may ask for the thread's number.
  return calleeName(call) != primitive::barrier && !isa<MemIntrinsic>(call) &&
         (!call->getCalledFunction()->isDeclaration() || call->mayHaveSideEffects());
}

bool hasVectorForm(const CallInst &call, const Variation &variation) {
  if (builtinName(*call.getCalledFunction()).starts_with("ocl_"))
    return all_of(call.args(),
                  [&](const Value *each) { return each->getType() == call.getType(); });
  const Intrinsic::ID id = call.getIntrinsicID();
  return isTriviallyVectorizable(id) && hasVectorsOf(call.getType()) &&
         all_of(call.args(), [&](const Use &argument) {
           return !isVectorIntrinsicWithScalarOpAtArg(id, argument.getOperandNo(), nullptr) ||
                  variation.isUniform(argument);
         });
}

Value *emitAtMost(IRBuilderBase &builder, Value *value, const APInt &limit) {
  if (computeKnownBits(value, builder.GetInsertBlock()->getDataLayout()).getMaxValue().ule(limit))
    return builder.getTrue();
  return builder.CreateICmpULE(value, builder.getInt(limit));
}

} // namespace

std::optional<ScaledQuotient> asScaledQuotient(const Instruction &instruction,
                                               const Variation &variation) {
  using namespace PatternMatch;
  Value *number = nullptr;
  Value *reciprocal = nullptr;
  uint64_t shift = 0;
  // The lanes' products then differ by less than the type holds.
  if (!match(&instruction,
             m_LShr(m_Mul(m_Value(number), m_Value(reciprocal)), m_ConstantInt(shift))) ||
      shift + Log2_32(maxLanes) >= bitsOf(&instruction))
    return std::nullopt;
  if (variation.isUniform(number))
    std::swap(number, reciprocal);
  if (isa<Constant>(reciprocal) || !variation.isUniform(reciprocal) ||
      variation.stepOf(number).value_or(Step{}).size != 1)
    return std::nullopt;
  return ScaledQuotient{number, reciprocal, static_cast<unsigned>(shift)};
}

bool hasVectorsOf(const Type *type) {
  return (type->isIntOrPtrTy() || type->isFloatingPointTy()) && !isOddType(type);
}

Treatment treatmentOf(const Instruction &instruction, const Variation &variation) {
  if (isa<LoadInst, StoreInst>(instruction))
    return instruction.isAtomic() || getLoadStoreType(&instruction)->isIntegerTy(1)
               ? Treatment::LaneByLane
               : Treatment::Access;
  if (const auto *call = dyn_cast<CallInst>(&instruction)) {
    if (isWarpOperation(call))
      return Treatment::WarpOperation;
    return hasVectorForm(*call, variation) ? Treatment::Vector : Treatment::LaneByLane;
  }
  return instruction.mayReadOrWriteMemory() ? Treatment::LaneByLane : Treatment::Vector;
}

Variation::Variation(const Gang &gang, Across across)
    : tree(*gang.function), loops(tree), gang(gang), across(across) {
  append_range(order, ReversePostOrderTraversal<Function *>(gang.function));
  for (const BasicBlock *block : order)
    if (const auto *branch = dyn_cast<BranchInst>(block->getTerminator());
        branch != nullptr && branch->isConditional())
      branchByJoin[joinOf(*branch, loops)] = branch;
  varying[gang.lane] = Step{1};
  if (across == Across::Team)
    varying[gang.number()] = std::nullopt;
  // Values start as uniform and only get worse, so this ends.
  do {
    changed = false;
    for (BasicBlock *block : order)
      for (Instruction &instruction : *block) {
        if (auto *phi = dyn_cast<PHINode>(&instruction))
          visit(*phi);
        else if (&instruction != gang.lane)
          visit(instruction);
        changed |= visited.insert(&instruction).second;
      }
  } while (changed);
}

std::optional<Step> Variation::stepOf(const Value *value) const {
  const auto found = varying.find(value);
  return found != varying.end() ? found->second : Step{};
}

bool Variation::diverges(const BasicBlock *block) const {
  return !isUniform(block->getTerminator());
}

const BranchInst *Variation::divergenceEndingAt(const BasicBlock *block) const {
  const BranchInst *branch = branchByJoin.lookup(block);
  return branch != nullptr && diverges(branch->getParent()) ? branch : nullptr;
}

bool Variation::isRunByAll(const BasicBlock *block) const {
  return none_of(make_second_range(branchByJoin), [&](const BranchInst *branch) {
    if (!diverges(branch->getParent()))
      return false;
    const Loop *loop = loops[branch->getParent()];
    return loop != nullptr && loop->getLoopLatch() == branch->getParent()
               ? loop->contains(block)
               : tree.dominates(branch->getSuccessor(0), block);
  });
}

void Variation::note(const Value *value, std::optional<Step> step) {
  constexpr unsigned mostBits = 48;
  // All the lanes' steps together must fit the type.
  if (step && step->size != 0 &&
      (bitsOf(value) == 1 ||
       !isIntN(std::min(bitsOf(value), mostBits) - Log2_32(maxLanes) - 1, step->size)))
    step.reset();
  const std::optional<Step> before = stepOf(value);
  if (visited.contains(value) && (!before || (step && before->size != step->size)))
    step.reset();
  changed |= isUniform(value) || before.has_value() != step.has_value();
  varying[value] = step;
}

void Variation::visit(Instruction &instruction) {
  // Gangs run one after another, so each may find something else in memory.
  if (countsEachLane(instruction) || (across == Across::Team && isa<LoadInst>(instruction)))
    note(&instruction, std::nullopt);
  else if (!all_of(instruction.operand_values(), [this](Value *each) { return isUniform(each); }))
    note(&instruction, deriveStep(instruction, *this, gang.width));
}

void Variation::visit(PHINode &phi) {
  SmallSetVector<const Value *, 2> sources;
  for (const Value *source : phi.incoming_values())
    if (!isa<UndefValue>(source) && (!isa<Instruction>(source) || visited.contains(source)))
      sources.insert(source);
  // Lanes come here from different blocks, or after different numbers of iterations.
  if (const BranchInst *branch = divergenceEndingAt(phi.getParent());
      branch != nullptr &&
      (sources.size() > 1 || phi.getNumIncomingValues() == 1 || across == Across::Team))
    return note(&phi, std::nullopt);
  if (all_of(sources, [this](const Value *source) { return isUniform(source); }))
    return;
  const std::optional<Step> step = stepOf(sources.front());
  const bool agree = step && all_of(sources, [&](const Value *source) {
                       const std::optional<Step> other = stepOf(source);
                       return other && other->size == step->size;
                     });
  note(&phi, agree ? std::optional(Step{step->size}) : std::nullopt);
}

Value *emitStepCondition(IRBuilderBase &builder, Instruction &instruction,
                         const Variation &variation, unsigned width) {
  const Step step = variation.stepOf(&instruction).value_or(Step{});
  if (step.needs == Nothing)
    return builder.getTrue();
  Value *first = instruction.getOperand(0);
  const unsigned bits = bitsOf(first);
  if (const auto scaled = asScaledQuotient(instruction, variation)) {
    const APInt low = APInt::getLowBitsSet(bits, scaled->shift);
    Value *last = builder.CreateAdd(
        builder.CreateAnd(builder.CreateMul(scaled->number, scaled->reciprocal), low),
        builder.CreateMul(scaled->reciprocal, builder.getIntN(bits, width - 1)));
    return emitAtMost(builder, builder.CreateOr(last, scaled->reciprocal), low);
  }
  const int64_t span = variation.stepOf(first).value_or(Step{}).size * (width - 1);
  if (step.needs == SameQuotient) {
    Value *divisor = instruction.getOperand(1);
    Value *room = builder.CreateSub(divisor, builder.CreateURem(first, divisor));
    return builder.CreateAnd({emitAtMost(builder, first, APInt::getSignedMaxValue(bits) - span),
                              builder.CreateIsNotNeg(divisor),
                              builder.CreateICmpUGT(room, builder.getIntN(bits, span))});
  }
  if (step.needs == NoSignedWrap)
    first = builder.CreateXor(first, APInt::getSignMask(bits));
  const APInt low = APInt::getLowBitsSet(bits, std::min(step.lowBits, bits));
  // Counting down is counting up in the complement.
  return emitAtMost(builder, builder.CreateAnd(span < 0 ? builder.CreateNot(first) : first, low),
                    low - std::abs(span));
}

} // namespace ompspirv
