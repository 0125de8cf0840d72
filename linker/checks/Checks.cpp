#include "checks/Checks.h"

#include <llvm/IR/MDBuilder.h>

namespace ompspirv {
namespace {

using checks::Access;

/// Setting a bit-field loads its neighbours, whether or not they have values.
bool onlyKeepsOtherBits(const LoadInst &load) {
  const Value *value = &load;
  for (const unsigned opcode :
       std::array<unsigned, 3>{Instruction::And, Instruction::Or, Instruction::Store}) {
    if (!value->hasOneUse() || Operator::getOpcode(value->user_back()) != opcode)
      return false;
    value = value->user_back();
  }
  return getLoadStorePointerOperand(value) == load.getPointerOperand();
}

SmallVector<MemoryUse, 2> memoryUsesOfCall(CallInst &call) {
  const StringRef name = calleeName(&call);
  if (name == primitive::addToSection) {
    const auto element = static_cast<Element>(constantArgument(&call, 0));
    Value *bytes = ConstantInt::get(Type::getInt64Ty(call.getContext()),
                                    element == Element::Int32 || element == Element::Float ? 4 : 8);
    return {{call.getArgOperand(1), bytes, Access::Update},
            {call.getArgOperand(1), bytes, Access::Write}};
  }
  if (call.arg_size() < 3 || !call.getArgOperand(0)->getType()->isPointerTy() ||
      !call.getArgOperand(2)->getType()->isIntegerTy())
    return {};
  const MemoryUse write{call.getArgOperand(0), call.getArgOperand(2), Access::Write};
  if (isa<MemTransferInst>(call) || name == "memcpy" || name == "memmove")
    return {{call.getArgOperand(1), write.bytes, Access::Read}, write};
  if (isa<MemSetInst>(call) || name == "memset")
    return {write};
  return {};
}

} // namespace

SmallVector<MemoryUse, 2> memoryUsesOf(Instruction &instruction) {
  const auto use = [&](unsigned pointer, Type *type, Access access) {
    return MemoryUse{instruction.getOperand(pointer),
                     ConstantInt::get(Type::getInt64Ty(type->getContext()),
                                      instruction.getDataLayout().getTypeStoreSize(type)),
                     access};
  };
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return {use(0, load->getType(), onlyKeepsOtherBits(*load) ? Access::Write : Access::Read)};
  if (isa<StoreInst>(instruction))
    return {use(1, instruction.getOperand(0)->getType(), Access::Write)};
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
    Type *type = instruction.getOperand(1)->getType();
    const auto *update = dyn_cast<AtomicRMWInst>(&instruction);
    if (update != nullptr && update->getOperation() == AtomicRMWInst::Xchg && update->use_empty())
      return {use(0, type, Access::Write)};
    return {use(0, type, Access::Update), use(0, type, Access::Write)};
  }
  auto *call = dyn_cast<CallInst>(&instruction);
  return call != nullptr ? memoryUsesOfCall(*call) : SmallVector<MemoryUse, 2>();
}

SmallVector<Value *> Check::argumentsWith(Value *first) const {
  SmallVector<Value *> arguments(call->args());
  arguments[Pointer] = first;
  return arguments;
}

SmallVector<Check> checksIn(Module &module) {
  SmallVector<Check> found;
  for (CallInst *call : instructionsOf<CallInst>(module))
    if (calleeName(call) == primitive::check)
      found.push_back({call});
  return found;
}

Instruction *emitRareBranch(IRBuilderBase &builder, Value *condition) {
  Instruction *next = &*builder.GetInsertPoint();
  Instruction *end =
      SplitBlockAndInsertIfThen(condition, next, /*Unreachable=*/false,
                                MDBuilder(builder.getContext()).createUnlikelyBranchWeights());
  builder.SetInsertPoint(next);
  return end;
}

bool hasPendingChecks(Module &module) {
  return !directCallers(module, {primitive::check, primitive::outside, primitive::checkedRange})
              .empty();
}

} // namespace ompspirv
