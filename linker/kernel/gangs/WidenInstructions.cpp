// What one instruction becomes in a gang. Whatever has no vector form runs in a loop over the
// lanes.
#include "ir/Builtins.h"
#include "kernel/gangs/Widener.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace ompspirv {
namespace {

/// Memory holds no truth values.
Type *storedTypeOf(Type *type) {
  return type->isIntegerTy(1) ? Type::getInt8Ty(type->getContext()) : laneTypeOf(type);
}

Value *emitLane(IRBuilderBase &builder, Value *vector, Value *lane, Type *type) {
  Value *stored = builder.CreateZExtOrBitCast(vector, vectorOf(storedTypeOf(type)));
  return coerce(builder, builder.CreateExtractElement(stored, lane), type);
}

/// No other core can see team memory.
void dropAtomicity(Instruction *access) {
  if (auto *update = dyn_cast<AtomicRMWInst>(access))
    lowerAtomicRMWInst(update);
  else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(access))
    lowerAtomicCmpXchgInst(exchange);
}

} // namespace

Value *Widener::emitVectorForm(Instruction &instruction, unsigned part) {
  const auto operand = [&](unsigned index) { return wide(instruction.getOperand(index), part); };
  VectorType *type = vectorOf(instruction.getType());
  if (isa<GetElementPtrInst>(instruction))
    return builder.CreateAdd(operand(0), operand(1));
  if (isa<PtrToIntInst, PtrToAddrInst, IntToPtrInst, AddrSpaceCastInst>(instruction))
    return builder.CreateZExtOrTrunc(operand(0), type);
  if (auto *call = dyn_cast<CallInst>(&instruction)) {
    const Intrinsic::ID id = call->getIntrinsicID();
    SmallVector<Value *> arguments;
    for (const auto [index, argument] : enumerate(call->args()))
      arguments.push_back(isVectorIntrinsicWithScalarOpAtArg(id, index, nullptr) ? argument.get()
                                                                                 : operand(index));
    if (id == Intrinsic::not_intrinsic)
      return emitBuiltin(builder, builtinName(*call->getCalledFunction()), type, arguments);
    return builder.CreateIntrinsic(type, id, arguments, isa<FPMathOperator>(call) ? call : nullptr);
  }
  Instruction *copy = instruction.clone();
  copy->dropUnknownNonDebugMetadata();
  copy->mutateType(type);
  for (Use &use : copy->operands())
    use.set(operand(use.getOperandNo()));
  // An idle lane must not trap. No constant divisor can, since LLVM turns -1 into a negation.
  if (copy->isIntDivRem() && !isa<Constant>(copy->getOperand(1)))
    copy->setOperand(
        1, builder.CreateSelect(mask.lanes[part], copy->getOperand(1), ConstantInt::get(type, 1)));
  return builder.Insert(copy);
}

/// Processors divide a lane at a time, so one division must do wherever the steps allow.
Widener::Wide Widener::emitDivision(Instruction &division) {
  const int64_t step = variation.stepOf(&division).value_or(Step{}).size;
  const Wide stepped = forEachPart(
      [&](unsigned part) { return emitRamp(builder, &division, step, part * vectorLanes); });
  BasicBlock *before = builder.GetInsertBlock();
  Instruction *next = &*builder.GetInsertPoint();
  Instruction *apart = SplitBlockAndInsertIfElse(hasSteps(&division), next, /*Unreachable=*/false);
  return forEachPart([&](unsigned part) {
    builder.SetInsertPoint(apart);
    Value *divided = emitVectorForm(division, part);
    builder.SetInsertPoint(next);
    PHINode *result = builder.CreatePHI(divided->getType(), 2);
    result->addIncoming(stepped[part], before);
    result->addIncoming(divided, apart->getParent());
    return result;
  });
}

Widener::Wide Widener::emitAccess(Instruction &access) {
  Value *pointer = getLoadStorePointerOperand(&access);
  Type *element = laneTypeOf(getLoadStoreType(&access));
  const Align alignment =
      std::min(getLoadStoreAlignment(&access), Align(element->getScalarSizeInBits() / 8));
  return forEachPart([&](unsigned part) {
    Value *stored = isa<StoreInst>(access) ? wide(access.getOperand(0), part) : nullptr;
    Value *addresses = wide(pointer, part);
    const std::optional<Step> step = variation.stepOf(pointer);
    Value *start =
        step ? builder.CreatePtrAdd(pointer, builder.getInt64(step->size * vectorLanes * part))
             : nullptr;
    CallInst *call =
        emitGeneralAccess(builder, element, alignment, addresses, mask.lanes[part], stored);
    if (step && (step->size != 0 || stored == nullptr))
      accesses.push_back({call, start, step->size, hasSteps(pointer), mask.isFull,
                          gang.isInTeamMemory(pointer), alignment});
    return call;
  });
}

Widener::Wide Widener::emitWarpOperation(CallInst &call) {
  const StringRef name = calleeName(&call);
  const auto lanes = [this](unsigned part) {
    return emitRamp(builder, builder.getInt32(0), 1, part * vectorLanes);
  };
  // The lanes are in step already.
  if (name == primitive::laneBarrier)
    return {};
  if (name == primitive::ballot) {
    const Wide bits = forEachPart([&](unsigned part) {
      Value *bit = builder.CreateShl(ConstantInt::get(vectorOf(call.getType()), 1), lanes(part));
      return builder.CreateSelect(
          builder.CreateLogicalAnd(mask.lanes[part], wide(call.getArgOperand(1), part)), bit,
          Constant::getNullValue(bit->getType()));
    });
    Value *votes = emitRamp(builder, builder.CreateOrReduce(builder.CreateOr(bits)), 0);
    return forEachPart(
        [&](unsigned part) { return builder.CreateAnd(votes, wide(call.getArgOperand(0), part)); });
  }
  const Wide values = wide(call.getArgOperand(1));
  return forEachPart([&](unsigned part) {
    Value *source = wide(call.getArgOperand(2), part);
    if (name == primitive::shuffleXor)
      source = builder.CreateXor(source, lanes(part));
    return emitBuiltin(builder, "ocl_shuffle2", source->getType(), {values[0], values[1], source});
  });
}

/// Lanes that all add to one place, and do not look at the result, need only one atomic addition.
bool Widener::addTogether(AtomicRMWInst &atomic) {
  const bool isReal = atomic.getOperation() == AtomicRMWInst::FAdd;
  if (!atomic.use_empty() || !variation.isUniform(atomic.getPointerOperand()) ||
      (!isReal && atomic.getOperation() != AtomicRMWInst::Add))
    return false;
  Value *sum = ConstantExpr::getBinOpIdentity(isReal ? Instruction::FAdd : Instruction::Add,
                                              atomic.getType());
  Value *nothing = emitRamp(builder, sum, 0);
  for (const auto [lanes, amounts] : zip(mask.lanes, wide(atomic.getValOperand()))) {
    Value *taken = builder.CreateSelect(lanes, amounts, nothing);
    sum = isReal ? builder.CreateFAddReduce(sum, taken)
                 : builder.CreateAdd(sum, builder.CreateAddReduce(taken));
  }
  Instruction *once = builder.Insert(atomic.clone());
  once->setOperand(1, sum);
  if (gang.isInTeamMemory(atomic.getPointerOperand()))
    dropAtomicity(once);
  return true;
}

void Widener::runLaneByLane(Instruction &instruction) {
  // A struct is only ever taken apart, so its members get the vectors.
  SmallVector<Instruction *> results;
  if (instruction.getType()->isStructTy())
    append_range(results, map_range(instruction.users(), CastTo<Instruction>));
  else if (!instruction.use_empty())
    results.push_back(&instruction);

  for (const unsigned part : seq(gang.width / vectorLanes)) {
    const SmallVector<AllocaInst *> rooms = map_to_vector(results, [&](const Instruction *result) {
      return createLocal(*gang.function, vectorOf(storedTypeOf(result->getType())));
    });
    builder.SetInsertPoint(&instruction);
    const auto operands = map_to_vector(instruction.operand_values(), [&](Value *operand) {
      return variation.isUniform(operand) ? operand : wide(operand, part);
    });
    const auto [body, lane] =
        SplitBlockAndInsertSimpleForLoop(builder.getInt32(vectorLanes), instruction.getIterator());
    builder.SetInsertPoint(body);
    Value *takesPart = emitLane(builder, mask.lanes[part], lane, builder.getInt1Ty());
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(takesPart, body, /*Unreachable=*/false));

    Instruction *copy = instruction.clone();
    for (auto [use, operand] : zip(copy->operands(), operands))
      if (use != operand)
        use.set(emitLane(builder, operand, lane, use->getType()));
    builder.Insert(copy);
    for (const auto [result, room] : zip(results, rooms)) {
      const auto *member = dyn_cast<ExtractValueInst>(result);
      Value *value =
          member != nullptr ? builder.CreateExtractValue(copy, member->getIndices()) : copy;
      Type *stored = storedTypeOf(value->getType());
      builder.CreateStore(coerce(builder, value, stored), builder.CreateGEP(stored, room, lane));
    }
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(copy) &&
        gang.isInTeamMemory(instruction.getOperand(0)))
      dropAtomicity(copy);

    builder.SetInsertPoint(&instruction);
    for (const auto [result, room] : zip(results, rooms)) {
      Value *vector = builder.CreateLoad(room->getAllocatedType(), room);
      vectors[result].push_back(result->getType()->isIntegerTy(1) ? builder.CreateIsNotNull(vector)
                                                                  : vector);
    }
  }
}

/// For an instruction that has steps. False if it needs vector code here all the same.
bool Widener::followSteps(Instruction &instruction) {
  constexpr unsigned largestDeferred = 16;
  SmallSetVector<Value *, 4> conditions;
  conditions.insert(builder.getTrue());
  unsigned size = 1;
  for (Value *operand : instruction.operand_values()) {
    conditions.insert(hasSteps(operand));
    size += deferredSizes.lookup(operand);
  }
  conditions.insert(emitStepCondition(builder, instruction, variation, gang.width));
  // The product has no steps, so its scalar form is about to go.
  if (const auto scaled = asScaledQuotient(instruction, variation)) {
    conditions.insert(hasSteps(scaled->number));
    vectors[&instruction] =
        forEachPart([&](unsigned part) { return emitVectorForm(instruction, part); });
    instruction.setOperand(0, builder.CreateMul(scaled->number, scaled->reciprocal));
    stepConditions[&instruction] = builder.CreateAnd(conditions.getArrayRef());
    return true;
  }
  if (conditions.size() == 1)
    return true;
  stepConditions[&instruction] = builder.CreateAnd(conditions.getArrayRef().drop_front());
  builder.SetInsertPoint(instruction.getNextNode());
  if (instruction.isIntDivRem()) {
    vectors[&instruction] = emitDivision(instruction);
    // The first lane may be idle, and must not trap either.
    builder.SetInsertPoint(&instruction);
    const APInt largest = APInt::getSignedMaxValue(instruction.getType()->getIntegerBitWidth());
    instruction.setOperand(0, builder.CreateAnd(instruction.getOperand(0), largest));
    return true;
  }
  if (size > largestDeferred || treatmentOf(instruction, variation) != Treatment::Vector)
    return false;
  deferredSizes[&instruction] = size;
  return true;
}

void Widener::widenInstruction(Instruction &instruction) {
  builder.SetInsertPoint(&instruction);
  if (variation.stepOf(&instruction) && followSteps(instruction))
    return;
  if (isa<ExtractValueInst>(instruction))
    return;
  Wide result;
  switch (treatmentOf(instruction, variation)) {
  case Treatment::Vector:
    result = forEachPart([&](unsigned part) { return emitVectorForm(instruction, part); });
    break;
  case Treatment::Access:
    result = emitAccess(instruction);
    break;
  case Treatment::WarpOperation:
    result = emitWarpOperation(cast<CallInst>(instruction));
    break;
  case Treatment::LaneByLane:
    if (calleeName(&instruction) == primitive::check)
      return widenCheck(cast<CallInst>(instruction));
    if (auto *atomic = dyn_cast<AtomicRMWInst>(&instruction); !atomic || !addTogether(*atomic))
      runLaneByLane(instruction);
    return;
  }
  vectors[&instruction] = std::move(result);
}

} // namespace ompspirv
