// SPIR-V has no masked or scattered loads and stores, so a module gets a function for each kind
// that it needs.
#include "kernel/gangs/Vectors.h"

#include <llvm/Analysis/VectorUtils.h>

namespace ompspirv {
namespace {

constexpr uint64_t pageBytes = 4096;

uint64_t bytesOf(const Type *element) { return element->getScalarSizeInBits() / 8; }

/// Loads a vector, or stores one, a lane at a time. Of two stores to one place, the later lane's
/// wins.
Value *emitByLanes(IRBuilderBase &builder, Type *element, Align alignment, Value *stored,
                   function_ref<Value *(unsigned lane)> emitAddress) {
  Value *loaded = PoisonValue::get(vectorOf(element));
  for (unsigned lane = 0; lane < vectorLanes; ++lane) {
    Value *address = emitAddress(lane);
    if (stored != nullptr)
      builder.CreateAlignedStore(builder.CreateExtractElement(stored, lane), address, alignment);
    else
      loaded = builder.CreateInsertElement(
          loaded, builder.CreateAlignedLoad(element, address, alignment), lane);
  }
  return stored != nullptr ? nullptr : loaded;
}

/// Calls a function that `define` writes the first time.
CallInst *callHelper(IRBuilderBase &builder, const Twine &name, Type *result,
                     ArrayRef<Value *> arguments,
                     function_ref<void(IRBuilderBase &, Function &)> define) {
  Module &module = *builder.GetInsertBlock()->getModule();
  const std::string fullName = ("gang." + name).str();
  Function *helper = module.getFunction(fullName);
  if (helper == nullptr) {
    helper = createFunction(module, fullName, result,
                            map_to_vector(arguments, std::mem_fn(&Value::getType)));
    IRBuilder<> inside(&helper->getEntryBlock());
    define(inside, *helper);
  }
  return emitCall(builder, helper, arguments);
}

/// The same for a load or a store. The vector to store is the last parameter.
CallInst *callAccess(IRBuilderBase &builder, const Twine &kind, Type *element, Align alignment,
                     SmallVector<Value *> arguments, Value *stored,
                     function_ref<void(IRBuilderBase &, Function &, Value *stored)> define) {
  if (stored != nullptr)
    arguments.push_back(stored);
  return callHelper(
      builder,
      concat(kind.str(), stored != nullptr ? ".store." : ".load.",
             element->isIntegerTy() ? 'i' : 'f', 8 * bytesOf(element), '.', alignment.value()),
      stored != nullptr ? builder.getVoidTy() : vectorOf(element), arguments,
      [&](IRBuilderBase &inside, Function &helper) {
        define(inside, helper, stored != nullptr ? helper.getArg(arguments.size() - 1) : nullptr);
      });
}

/// Goes on only if one load or store of a whole vector at `start` will do.
void requireOneVector(IRBuilderBase &builder, Value *start, uint64_t bytes, Value *addresses,
                      Value *mask, bool stores, BasicBlock *otherwise) {
  // Drivers lose the quick form of a vote that is combined with others.
  const auto require = [&](Value *condition) {
    BasicBlock *next = BasicBlock::Create(builder.getContext(), "", otherwise->getParent());
    builder.CreateCondBr(condition, next, otherwise);
    builder.SetInsertPoint(next);
  };
  Value *isInPlace =
      builder.CreateICmpEQ(addresses, emitRamp(builder, start, static_cast<int64_t>(bytes)));
  if (stores)
    return require(emitAll(builder, builder.CreateAnd(mask, isInPlace)));
  // Idle lanes may read along, as long as they stay on a page that another reads.
  require(emitAll(builder, builder.CreateOr(builder.CreateNot(mask), isInPlace)));
  require(builder.CreateICmpULE(builder.CreateAnd(start, pageBytes - 1),
                                builder.getInt64(pageBytes - (vectorLanes * bytes))));
  require(emitAny(builder, mask));
}

/// Drivers make one instruction of this, and several of SPIR-V's own `OpAny` and `OpAll`.
Value *emitVote(IRBuilderBase &builder, Instruction::BinaryOps operation, Value *mask) {
  if (const auto *constant = dyn_cast<Constant>(mask); constant && constant->getSplatValue())
    return constant->getSplatValue();
  const auto define = [operation](IRBuilderBase &builder, Function &helper) {
    helper.setDoesNotAccessMemory();
    helper.setDoesNotThrow();
    helper.setWillReturn();
    helper.setSpeculatable();
    Value *votes = helper.getArg(0);
    for (unsigned half = vectorLanes / 2; half > 0; half /= 2)
      votes = builder.CreateBinOp(
          operation, votes,
          builder.CreateShuffleVector(votes, createSequentialMask(half, half, vectorLanes - half)));
    builder.CreateRet(builder.CreateExtractElement(votes, uint64_t{0}));
  };
  return callHelper(builder, Instruction::getOpcodeName(operation), builder.getInt1Ty(), mask,
                    define);
}

} // namespace

Type *laneTypeOf(Type *type) {
  return type->isPointerTy() ? Type::getInt64Ty(type->getContext()) : type;
}

VectorType *vectorOf(Type *type) { return FixedVectorType::get(laneTypeOf(type), vectorLanes); }

Value *emitRamp(IRBuilderBase &builder, Value *start, int64_t step, unsigned firstLane) {
  Type *type = laneTypeOf(start->getType());
  Value *same = builder.CreateVectorSplat(vectorLanes, builder.CreateBitOrPointerCast(start, type));
  if (step == 0)
    return same;
  SmallVector<Constant *, vectorLanes> offsets;
  for (unsigned lane = 0; lane < vectorLanes; ++lane)
    offsets.push_back(ConstantInt::getSigned(type, step * (firstLane + lane)));
  return builder.CreateAdd(same, ConstantVector::get(offsets));
}

Value *emitAny(IRBuilderBase &builder, Value *mask) {
  return emitVote(builder, Instruction::Or, mask);
}
Value *emitAll(IRBuilderBase &builder, Value *mask) {
  return emitVote(builder, Instruction::And, mask);
}

CallInst *emitGeneralAccess(IRBuilderBase &builder, Type *element, Align alignment,
                            Value *addresses, Value *mask, Value *stored) {
  const auto define = [element, alignment](IRBuilderBase &builder, Function &helper,
                                           Value *stored) {
    Value *addresses = helper.getArg(0);
    Value *mask = helper.getArg(1);
    Value *start = builder.CreateExtractElement(addresses, uint64_t{0});
    BasicBlock *apart = BasicBlock::Create(builder.getContext(), "apart", &helper);
    requireOneVector(builder, start, bytesOf(element), addresses, mask, stored != nullptr, apart);
    builder.CreateRet(emitSteppedAccess(builder, element, alignment,
                                        builder.CreateIntToPtr(start, builder.getPtrTy()),
                                        static_cast<int64_t>(bytesOf(element)), stored));
    // Idle lanes use the margin of team memory, which is quicker than a branch for each.
    builder.SetInsertPoint(apart);
    Value *safe = builder.CreateSelect(
        mask, addresses, emitRamp(builder, emitCall(builder, primitive::teamArea), 0));
    builder.CreateRet(emitByLanes(builder, element, alignment, stored, [&](unsigned lane) {
      return builder.CreateIntToPtr(builder.CreateExtractElement(safe, lane), builder.getPtrTy());
    }));
  };
  return callAccess(builder, "any", element, alignment, {addresses, mask}, stored, define);
}

Value *emitSteppedAccess(IRBuilderBase &builder, Type *element, Align alignment, Value *start,
                         int64_t step, Value *stored) {
  if (step == 0 && stored == nullptr)
    return emitRamp(builder, builder.CreateAlignedLoad(element, start, alignment), 0);
  if (std::cmp_not_equal(std::abs(step), bytesOf(element))) {
    const auto define = [=](IRBuilderBase &builder, Function &helper, Value *stored) {
      builder.CreateRet(emitByLanes(builder, element, alignment, stored, [&](unsigned lane) {
        return builder.CreatePtrAdd(helper.getArg(0), builder.getInt64(step * lane));
      }));
    };
    return callAccess(builder, "by" + Twine(step), element, alignment,
                      {builder.CreateAddrSpaceCast(start, builder.getPtrTy())}, stored, define);
  }
  if (step < 0)
    start = builder.CreatePtrAdd(start, builder.getInt64(step * (vectorLanes - 1)));
  const auto inOrder = [&](Value *vector) {
    return step < 0 ? builder.CreateVectorReverse(vector) : vector;
  };
  if (stored == nullptr)
    return inOrder(builder.CreateAlignedLoad(vectorOf(element), start, alignment));
  builder.CreateAlignedStore(inOrder(stored), start, alignment);
  return nullptr;
}

} // namespace ompspirv
