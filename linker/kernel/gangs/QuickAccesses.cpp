// Most loads and stores of a gang are to neighbouring addresses, with every lane taking part, but
// that is often known only at run time. A test for each would cost more than the access, so
// neighbouring accesses share one, which chooses between two copies of their code.
#include "kernel/gangs/Vectors.h"

#include <llvm/Transforms/Utils/ValueMapper.h>

namespace ompspirv {
namespace {

/// More code between two accesses is not worth copying to save a test.
constexpr unsigned longestGap = 48;

bool isTrue(const Value *condition) {
  return condition == ConstantInt::getTrue(condition->getType());
}

Value *storedBy(const CallInst *call) {
  return call->arg_size() > 2 ? call->getArgOperand(2) : nullptr;
}

Type *elementOf(const CallInst *call) {
  const Value *stored = storedBy(call);
  return (stored != nullptr ? stored : call)->getType()->getScalarType();
}

bool needsAllLanes(const Access &access) {
  const bool isOneVector =
      std::cmp_equal(8 * std::abs(access.step), elementOf(access.call)->getScalarSizeInBits());
  const bool readsOneElement = access.step == 0 && storedBy(access.call) == nullptr;
  return !readsOneElement && !(isOneVector && access.isInTeamMemory);
}

SmallVector<Value *, 2> conditionsOf(const Access &access) {
  SmallVector<Value *, 2> conditions{access.hasSteps};
  if (needsAllLanes(access))
    conditions.push_back(access.isFull);
  erase_if(conditions, isTrue);
  return conditions;
}

/// Replaces a call of the general way. `start` is the access's own, or its copy.
void makeQuick(const Access &access, CallInst *call, Value *start) {
  IRBuilder<> builder(call);
  const auto emit = [&](Value *stored) {
    return emitSteppedAccess(builder, elementOf(call), access.alignment, start, access.step,
                             stored);
  };
  Value *stored = storedBy(call);
  // In team memory, idle lanes can put back what was there.
  if (stored != nullptr && !needsAllLanes(access) && !isTrue(access.isFull))
    stored = builder.CreateSelect(call->getArgOperand(1), stored, emit(nullptr));
  replaceInstruction(call, emit(stored));
}

/// Moves a value before `place`, unless it depends on memory that is read from there on.
bool hoist(Value *value, Instruction *place) {
  auto *instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr || instruction->getParent() != place->getParent() ||
      instruction->comesBefore(place))
    return true;
  if (instruction->mayReadOrWriteMemory() ||
      !all_of(instruction->operand_values(), [place](Value *each) { return hoist(each, place); }))
    return false;
  instruction->moveBefore(place->getIterator());
  return true;
}

bool followsClosely(const Instruction *later, const Instruction *earlier) {
  for (unsigned gap = 0; gap < longestGap && earlier != nullptr; ++gap) {
    if (earlier == later)
      return true;
    if (calleeName(earlier) == primitive::barrier)
      return false;
    // Addresses and the like mostly fold away.
    gap -= earlier->getType()->isFPOrFPVectorTy() || gap == 0 ? 0 : 1;
    earlier = earlier->getNextNode();
  }
  return false;
}

void makeTwoCopies(ArrayRef<const Access *> group, ArrayRef<Value *> conditions) {
  CallInst *first = group.front()->call;
  Value *isQuick = IRBuilder<>(first).CreateAnd(conditions);
  BasicBlock *before = first->getParent();
  BasicBlock *general = before->splitBasicBlock(first, "general");
  BasicBlock *after = general->splitBasicBlock(group.back()->call->getNextNode());
  BasicBlock *quick =
      BasicBlock::Create(first->getContext(), "quick", first->getFunction(), general);
  ReplaceInstWithInst(before->getTerminator(), BranchInst::Create(quick, general, isQuick));

  ValueToValueMapTy copies;
  for (Instruction &original : *general) {
    Instruction *copy = original.clone();
    copy->insertInto(quick, quick->end());
    RemapInstruction(copy, copies, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges);
    copies[&original] = copy;
  }
  SmallVector<std::tuple<const Access *, CallInst *, WeakTrackingVH>> quickOnes;
  for (const Access *access : group) {
    Value *start = copies.lookup(access->start);
    quickOnes.emplace_back(access, cast<CallInst>(copies[access->call]),
                           start != nullptr ? start : access->start.operator->());
  }
  for (Instruction &original : *general) {
    if (original.getType()->isVoidTy() || !original.isUsedOutsideOfBlock(general))
      continue;
    PHINode *phi = PHINode::Create(original.getType(), 2, "", after->begin());
    original.replaceUsesOutsideBlock(phi, general);
    phi->addIncoming(&original, general);
    phi->addIncoming(copies[&original], quick);
  }
  for (const auto &[access, call, start] : quickOnes)
    makeQuick(*access, call, start);
}

} // namespace

void addQuickAccesses(ArrayRef<Access> accesses) {
  SmallVector<const Access *> tested;
  for (const Access &access : accesses)
    if (conditionsOf(access).empty())
      makeQuick(access, access.call, access.start);
    else
      tested.push_back(&access);

  SmallVector<std::pair<SmallVector<const Access *>, SmallSetVector<Value *, 4>>> groups;
  for (const Access *access : tested) {
    const auto conditions = conditionsOf(*access);
    if (groups.empty() || !followsClosely(access->call, groups.back().first.back()->call) ||
        !all_of(conditions,
                [&](Value *each) { return hoist(each, groups.back().first.front()->call); }))
      groups.emplace_back();
    groups.back().first.push_back(access);
    groups.back().second.insert_range(conditions);
  }
  // The last first, so that what it needs is in use before earlier groups give that a phi.
  for (const auto &[group, conditions] : reverse(groups))
    makeTwoCopies(group, conditions.getArrayRef());
}

} // namespace ompspirv
