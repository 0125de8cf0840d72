// Finding, writing and rewriting calls.
#pragma once

#include "ir/Primitives.h"
#include "support/Llvm.h"

namespace ompspirv {

using FunctionSet = SetVector<Function *>;

const Value *withoutCasts(const Value *value);

/// Empty for an indirect call, or a value that is no call.
StringRef calleeName(const Value *value);
SmallVector<CallInst *> callsTo(Function &callee);
SmallVector<CallInst *> callsTo(Module &module, StringRef callee);
SmallVector<CallInst *> callsIn(Function &caller, StringRef callee);
uint64_t constantArgument(const CallInst *call, unsigned index);

template <class T>
SmallVector<T *> instructionsOf(Function &function) {
  SmallVector<T *> found;
  for (Instruction &instruction : instructions(function))
    if (auto *match = dyn_cast<T>(&instruction))
      found.push_back(match);
  return found;
}

template <class T>
SmallVector<T *> instructionsOf(Module &module) {
  SmallVector<T *> found;
  for (Function &function : module)
    found.append(instructionsOf<T>(function));
  return found;
}

/// The functions themselves and all that can reach one. The search does not go on from a function
/// for which `endsAt` holds.
FunctionSet withCallers(FunctionSet functions, function_ref<bool(const Function &)> endsAt = {});
/// The functions themselves and all that they call or hand to the runtime, however indirectly.
FunctionSet withCallees(FunctionSet functions);
/// The functions that call one of these by name.
FunctionSet directCallers(Module &module, ArrayRef<StringRef> callees);

CallInst *emitCall(IRBuilderBase &builder, Function *callee, ArrayRef<Value *> arguments = {});
/// Declares the callee, with the arguments' types, if the module lacks it.
CallInst *emitCall(IRBuilderBase &builder, const Twine &callee, Type *result,
                   ArrayRef<Value *> arguments = {});
/// Pointers are cast to the table's address space. Any other argument must have the table's type.
CallInst *emitCall(IRBuilderBase &builder, const KnownFunction &callee,
                   ArrayRef<Value *> arguments = {});
Value *emitField(IRBuilderBase &builder, LaunchField field);
/// The same, for a field that holds an address.
Value *emitFieldPointer(IRBuilderBase &builder, LaunchField field);

/// Reinterprets a scalar, widening with zeros or dropping high bits.
Value *coerce(IRBuilderBase &builder, Value *value, Type *type);
/// Calls with the arguments coerced to the callee's types, and missing ones zero.
CallInst *emitCoercedCall(IRBuilderBase &builder, Function *callee, ArrayRef<Value *> arguments);

void replaceInstruction(Instruction *old, Value *replacement);
void inlineCall(CallInst *call);
void forceInlining(Function &function);

/// Internal, with an empty entry block.
Function *createFunction(Module &module, const Twine &name, Type *result,
                         ArrayRef<Type *> parameters);
/// Moves the body and name to a function of the new type, whose first parameters must be the old
/// ones. The old function keeps its callers.
Function *moveBody(Function &function, Type *result, ArrayRef<Type *> extraParameters);
AllocaInst *createLocal(Function &function, Type *type, MaybeAlign alignment = {});
AllocaInst *createLocal(Function &function, uint64_t bytes, Align alignment);
uint64_t sizeOf(const AllocaInst &variable);
SmallVector<AllocaInst *> localsOf(Function &function);
/// Gives the entry block the locals and nothing else; returns the block that follows it.
BasicBlock *isolateEntry(Function &function);
void emitZeroReturn(IRBuilderBase &builder);

/// For a pass that adds effects or parameters, which would make LLVM's deductions false.
void forgetInferredAttributes(Module &module);

} // namespace ompspirv
