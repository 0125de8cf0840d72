#include "spirv/PointerSpaces.h"

#include "kernel/Unit.h"

namespace ompspirv {
namespace {

/// Whether an address is looked at only for its alignment, so that no pointer can be made of it.
bool givesOnlyLowBits(const Value *address) {
  constexpr uint64_t pageBytes = 4096;
  return all_of(address->users(), [](const User *user) {
    const auto *mask = dyn_cast<ConstantInt>(user->getOperand(user->getNumOperands() - 1));
    return (isa<SubOperator>(user) && givesOnlyLowBits(user)) ||
           (Operator::getOpcode(user) == Instruction::And && mask != nullptr &&
            mask->getValue().ult(pageBytes));
  });
}

} // namespace

PointerSpaces::PointerSpaces(Module &module) {
  infer(module);
  const auto letsOut = [this](const Instruction *instruction) {
    return (isa<StoreInst>(instruction) ||
            (isa<PtrToIntInst>(instruction) && !givesOnlyLowBits(instruction))) &&
           instruction->getOperand(0)->getType()->isPointerTy() &&
           of(instruction->getOperand(0)) != GlobalSpace;
  };
  if (any_of(instructionsOf<Instruction>(module), letsOut)) {
    untraced = GenericSpace;
    infer(module);
  }
}

std::optional<Space> PointerSpaces::find(const Value *pointer) const {
  if (isa<ConstantPointerNull>(pointer))
    return GlobalSpace;
  const auto known = spaces.find(pointer);
  return known != spaces.end() ? std::optional(known->second) : std::nullopt;
}

void PointerSpaces::merge(const Value *pointer, std::optional<Space> space) {
  if (!space)
    return;
  const auto [known, isNew] = spaces.try_emplace(pointer, *space);
  const bool widens = known->second != *space && known->second != GenericSpace;
  if (widens)
    known->second = GenericSpace;
  changed |= isNew || widens;
}

void PointerSpaces::visit(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (call != nullptr)
    for (const auto [parameter, argument] : zip(call->getCalledFunction()->args(), call->args()))
      merge(&parameter, find(argument));
  if (isa<ReturnInst>(instruction) && instruction.getNumOperands() == 1)
    merge(instruction.getFunction(), find(instruction.getOperand(0)));
  if (!instruction.getType()->isPointerTy())
    return;

  if (isa<AllocaInst>(instruction))
    merge(&instruction, PrivateSpace);
  else if (call != nullptr)
    merge(&instruction, find(call->getCalledFunction()));
  else if (isa<IntToPtrInst>(instruction) &&
           instruction.getType()->getPointerAddressSpace() == GlobalSpace)
    merge(&instruction, GlobalSpace);
  else if (isa<IntToPtrInst, LoadInst>(instruction))
    merge(&instruction, untraced);
  else
    for (const Value *operand : instruction.operand_values())
      merge(&instruction, find(operand));
}

void PointerSpaces::infer(Module &module) {
  spaces.clear();
  for (const Argument &parameter : module.getFunction(unitEntry)->args())
    if (parameter.getType()->isPointerTy())
      spaces[&parameter] = LocalSpace;
  const SmallVector<Instruction *> all = instructionsOf<Instruction>(module);
  do {
    changed = false;
    for (const Instruction *instruction : all)
      visit(*instruction);
  } while (changed);
}

} // namespace ompspirv
