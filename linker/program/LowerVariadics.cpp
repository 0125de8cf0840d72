// SPIR-V has no variadic calls. The extra arguments go into a local array of 8-byte slots, and the
// callee gets its address, which also serves as its va_list. Clang passes structs by pointer.
#include "program/Program.h"

namespace ompspirv {
namespace {

constexpr Align slotAlignment = Align::Constant<8>();

uint64_t slotBytes(const DataLayout &layout, Type *type) {
  return alignTo(layout.getTypeAllocSize(type), slotAlignment);
}

void packArguments(CallInst *call) {
  const DataLayout &layout = call->getDataLayout();
  FunctionType *type = call->getFunctionType();
  const auto extra = drop_begin(call->args(), type->getNumParams());
  uint64_t bytes = 0;
  for (const Value *argument : extra)
    bytes += slotBytes(layout, argument->getType());

  IRBuilder<> builder(call);
  Value *slots = createLocal(*call->getFunction(), bytes, slotAlignment);
  uint64_t offset = 0;
  for (Value *argument : extra) {
    // A long double needs two slots, and printf reads one for each conversion.
    if (argument->getType()->isX86_FP80Ty())
      throw Error("long double cannot be a variadic argument on the device, in ",
                  readableName(call->getFunction()->getName()));
    if (argument->getType()->isIntegerTy() && argument->getType()->getIntegerBitWidth() < 64)
      argument = builder.CreateZExt(argument, builder.getInt64Ty());
    builder.CreateAlignedStore(
        argument, builder.CreateConstGEP1_64(builder.getInt8Ty(), slots, offset), slotAlignment);
    offset += slotBytes(layout, argument->getType());
  }

  SmallVector<Type *> types(type->params());
  types.push_back(slots->getType());
  SmallVector<Value *> arguments(call->arg_begin(), extra.begin());
  arguments.push_back(slots);
  CallInst *packed = builder.CreateCall(FunctionType::get(type->getReturnType(), types, false),
                                        call->getCalledOperand(), arguments);
  packed->setCallingConv(call->getCallingConv());
  packed->copyMetadata(*call);
  replaceInstruction(call, packed);
}

void lowerListOperations(Function &function) {
  IRBuilder<> builder(function.getContext());
  for (Instruction *instruction : instructionsOf<Instruction>(function)) {
    builder.SetInsertPoint(instruction);
    Value *result = nullptr;
    if (auto *start = dyn_cast<VAStartInst>(instruction)) {
      builder.CreateStore(function.getArg(function.arg_size() - 1), start->getArgList());
    } else if (auto *copy = dyn_cast<VACopyInst>(instruction)) {
      builder.CreateStore(builder.CreateLoad(builder.getPtrTy(), copy->getSrc()), copy->getDest());
    } else if (auto *next = dyn_cast<VAArgInst>(instruction)) {
      Value *slot = builder.CreateLoad(builder.getPtrTy(), next->getPointerOperand());
      builder.CreateStore(
          builder.CreateConstGEP1_64(builder.getInt8Ty(), slot,
                                     slotBytes(function.getDataLayout(), next->getType())),
          next->getPointerOperand());
      result = builder.CreateAlignedLoad(next->getType(), slot, slotAlignment);
    } else if (!isa<VAEndInst>(instruction)) {
      continue;
    }
    replaceInstruction(instruction, result);
  }
}

} // namespace

void lowerVariadics(Program &program) {
  Module &module = *program.module;
  for (CallInst *call : instructionsOf<CallInst>(module))
    if (call->getFunctionType()->isVarArg() && !isa<IntrinsicInst>(call))
      packArguments(call);
  for (Function &function : make_early_inc_range(module))
    if (function.isVarArg() && !function.isIntrinsic()) {
      function.replaceAllUsesWith(moveBody(function, function.getReturnType(),
                                           PointerType::getUnqual(module.getContext())));
      function.eraseFromParent();
    }
  for (Function &function : module)
    lowerListOperations(function);
}

} // namespace ompspirv
