// Clang gets the counters of collapsed loops by dividing the iteration's number. In an anonymous
// region they become a primitive, so that OrderCollapsedLoops.cpp can choose how to get them.
#include "frontend/clang/Clang.h"

namespace ompspirv {
namespace {

bool isDivision(const Value *value) {
  const auto *operation = dyn_cast<BinaryOperator>(value);
  return operation != nullptr &&
         is_contained({Instruction::SDiv, Instruction::UDiv}, operation->getOpcode());
}

/// The variable with the iteration's number: clang starts it from the lower bound.
Value *findIterationVariable(Value *lower) {
  for (User *load : lower->users())
    if (isa<LoadInst>(load))
      for (User *user : load->users())
        if (auto *store = dyn_cast<StoreInst>(user);
            store != nullptr && store->getPointerOperand() != lower)
          return store->getPointerOperand();
  return nullptr;
}

/// The upper bound as it is before anything shares the loop out.
Value *findLastIteration(CallInst *count) {
  for (StoreInst *store : instructionsOf<StoreInst>(*count->getFunction()))
    if (store->getPointerOperand() == count->getArgOperand(2))
      return store->getValueOperand();
  return nullptr;
}

/// The instructions that give the loops' counters, outermost first. Clang takes the iteration's
/// number, subtracts what the outer counters account for, and divides by the inner loops' trips.
/// The innermost counter needs no division.
SmallVector<Instruction *> findCounters(BasicBlock &block, const Value *iteration) {
  SetVector<Instruction *> derived;
  const auto isDerived = [&derived](Value *value) {
    return derived.contains(dyn_cast<Instruction>(value));
  };
  for (Instruction &instruction : block)
    if ((isa<LoadInst>(instruction) && instruction.getOperand(0) == iteration) ||
        (isDivision(&instruction) && isDerived(instruction.getOperand(0))) ||
        (isa<MulOperator>(instruction) && isDerived(instruction.getOperand(0)) &&
         instruction.hasOneUse() && isa<SubOperator>(instruction.user_back()) &&
         isDerived(instruction.user_back()->getOperand(0))) ||
        (isa<SubOperator>(instruction) && all_of(instruction.operands(), isDerived)))
      derived.insert(&instruction);
  SmallVector<Instruction *> counters(derived.getArrayRef());
  erase_if(counters, [&](Instruction *each) { return all_of(each->users(), isDerived); });
  return counters;
}

/// The one block that reads the variable for more than the loop's own test and step; or null.
BasicBlock *findCounterBlock(Value *iteration) {
  SetVector<BasicBlock *> blocks;
  const auto isControl = [iteration](const User *user) {
    if (isa<CastInst>(user) && user->hasOneUse())
      user = user->user_back();
    return isa<ICmpInst>(user) ||
           (user->hasOneUse() && getLoadStorePointerOperand(user->user_back()) == iteration);
  };
  for (User *load : iteration->users())
    if (isa<LoadInst>(load) && !all_of(load->users(), isControl))
      blocks.insert(cast<Instruction>(load)->getParent());
  return blocks.size() == 1 ? blocks.front() : nullptr;
}

/// Computes a trip count again at the builder. Null if that takes more than arithmetic.
Value *recompute(IRBuilderBase &builder, Value *trips) {
  auto *instruction = dyn_cast<Instruction>(trips);
  if (instruction == nullptr || instruction->getParent() != builder.GetInsertBlock())
    return trips;
  if (!isa<BinaryOperator, CastInst, LoadInst>(instruction))
    return nullptr;
  SmallVector<Value *> operands;
  for (Value *operand : instruction->operand_values())
    operands.push_back(recompute(builder, operand));
  if (is_contained(operands, nullptr))
    return nullptr;
  Instruction *copy = builder.Insert(instruction->clone());
  for (const auto [use, operand] : zip(copy->operands(), operands))
    use.set(operand);
  return copy;
}

void replaceCounters(ArrayRef<Instruction *> counters, Value *iteration, Value *last) {
  IRBuilder<> builder(counters.front());
  Type *type = last->getType();
  Type *word = builder.getInt64Ty();
  SmallVector<Value *> arguments{builder.CreateZExt(builder.CreateLoad(type, iteration), word),
                                 nullptr};
  Value *trips = builder.CreateAdd(last, ConstantInt::get(type, 1));
  for (const Instruction *counter : counters.drop_back()) {
    Value *inner = recompute(builder, counter->getOperand(1));
    if (inner == nullptr)
      return;
    arguments.push_back(builder.CreateZExt(
        builder.CreateBinOp(cast<BinaryOperator>(counter)->getOpcode(), trips, inner), word));
    trips = inner;
  }
  arguments.push_back(builder.CreateZExt(trips, word));
  arguments.resize(2 + maxCollapse, builder.getInt64(1));

  for (const auto [level, counter] : enumerate(counters)) {
    arguments[1] = builder.getInt32(level);
    counter->replaceAllUsesWith(
        builder.CreateTrunc(emitCall(builder, primitive::loopIndex, arguments), type));
  }
}

} // namespace

void findCollapsedLoops(Program &program) {
  for (Function &body : *program.module) {
    if (!body.hasFnAttribute(attribute::anonymous))
      continue;
    CallInst *count = *find_if(instructionsOf<CallInst>(body), isIterationCount);
    Value *iteration = findIterationVariable(count->getArgOperand(1));
    Value *last = findLastIteration(count);
    BasicBlock *block =
        iteration != nullptr && last != nullptr ? findCounterBlock(iteration) : nullptr;
    if (block == nullptr)
      continue;
    const SmallVector<Instruction *> counters = findCounters(*block, iteration);
    if (counters.size() >= 2 && counters.size() <= maxCollapse &&
        all_of(drop_end(counters), isDivision) && isa<SubOperator>(counters.back()))
      replaceCounters(counters, iteration, last);
  }
}

} // namespace ompspirv
