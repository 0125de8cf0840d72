// SPIR-V has only locals of a fixed size. The others go on the runtime's stack.
#include "kernel/Unit.h"

namespace ompspirv {

void lowerDynamicAllocas(Unit &unit) {
  MapVector<Function *, SmallVector<Instruction *>> uses;
  for (Instruction *instruction : instructionsOf<Instruction>(*unit.module)) {
    const auto *local = dyn_cast<AllocaInst>(instruction);
    if ((local != nullptr && !local->isStaticAlloca()) ||
        calleeName(instruction).starts_with("llvm.stack"))
      uses[instruction->getFunction()].push_back(instruction);
  }
  if (uses.empty())
    return;
  Function *save = unit.extractor.import(service::stackSave);
  Function *restore = unit.extractor.import(service::stackRestore);
  Function *push = unit.extractor.import(service::stackPush);

  for (const auto &[function, inFunction] : uses) {
    IRBuilder<> builder(&isolateEntry(*function)->front());
    Value *mark = emitCall(builder, save);
    for (ReturnInst *exit : instructionsOf<ReturnInst>(*function)) {
      builder.SetInsertPoint(exit);
      emitCall(builder, restore, mark);
    }
    for (Instruction *instruction : inFunction) {
      builder.SetInsertPoint(instruction);
      Value *result = nullptr;
      if (auto *local = dyn_cast<AllocaInst>(instruction)) {
        const uint64_t each = function->getDataLayout().getTypeAllocSize(local->getAllocatedType());
        Value *count = builder.CreateZExt(local->getArraySize(), builder.getInt64Ty());
        result = emitCall(builder, push,
                          {builder.CreateMul(count, builder.getInt64(each)),
                           builder.getInt64(local->getAlign().value())});
      } else if (instruction->getType()->isVoidTy()) {
        emitCoercedCall(builder, restore, instruction->getOperand(0));
      } else {
        result = coerce(builder, emitCall(builder, save), instruction->getType());
      }
      replaceInstruction(instruction, result);
    }
  }
}

} // namespace ompspirv
