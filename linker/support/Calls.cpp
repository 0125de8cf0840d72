#include "support/Calls.h"

#include "support/Retype.h"

#include <llvm/Transforms/Utils/Cloning.h>

namespace ompspirv {

const Value *withoutCasts(const Value *value) {
  while (const auto *cast = dyn_cast_or_null<CastInst>(value))
    value = cast->getOperand(0);
  return value;
}

StringRef calleeName(const Value *value) {
  const auto *call = dyn_cast<CallInst>(value);
  return call != nullptr && isa<Function>(call->getCalledOperand())
             ? call->getCalledOperand()->getName()
             : "";
}

SmallVector<CallInst *> callsTo(Function &callee) {
  SmallVector<CallInst *> calls;
  for (const Use &use : callee.uses())
    if (auto *call = dyn_cast<CallInst>(use.getUser()); call != nullptr && call->isCallee(&use))
      calls.push_back(call);
  return calls;
}

SmallVector<CallInst *> callsTo(Module &module, StringRef callee) {
  Function *function = module.getFunction(callee);
  return function != nullptr ? callsTo(*function) : SmallVector<CallInst *>();
}

SmallVector<CallInst *> callsIn(Function &caller, StringRef callee) {
  SmallVector<CallInst *> calls = instructionsOf<CallInst>(caller);
  erase_if(calls, [callee](const CallInst *call) { return calleeName(call) != callee; });
  return calls;
}

uint64_t constantArgument(const CallInst *call, unsigned index) {
  const auto *constant = dyn_cast<ConstantInt>(call->getArgOperand(index));
  if (constant == nullptr)
    throw Error("argument ", index + 1, " of ", calleeName(call).str(), " must be a constant");
  return constant->getZExtValue();
}

FunctionSet withCallers(FunctionSet functions, function_ref<bool(const Function &)> endsAt) {
  for (size_t next = 0; next < functions.size(); ++next)
    if (!endsAt || !endsAt(*functions[next]))
      for (CallInst *call : callsTo(*functions[next]))
        functions.insert(call->getFunction());
  return functions;
}

FunctionSet withCallees(FunctionSet functions) {
  for (size_t next = 0; next < functions.size(); ++next)
    for (CallInst *call : instructionsOf<CallInst>(*functions[next]))
      for (Value *operand : call->operand_values())
        if (auto *callee = dyn_cast<Function>(operand))
          functions.insert(callee);
  return functions;
}

FunctionSet directCallers(Module &module, ArrayRef<StringRef> callees) {
  FunctionSet callers;
  for (const StringRef callee : callees)
    for (CallInst *call : callsTo(module, callee))
      callers.insert(call->getFunction());
  return callers;
}

CallInst *emitCall(IRBuilderBase &builder, Function *callee, ArrayRef<Value *> arguments) {
  CallInst *call = builder.CreateCall(callee, arguments);
  call->setCallingConv(CallingConv::SPIR_FUNC);
  return call;
}

CallInst *emitCall(IRBuilderBase &builder, const Twine &callee, Type *result,
                   ArrayRef<Value *> arguments) {
  Module &module = *builder.GetInsertBlock()->getModule();
  Function *function = module.getFunction(callee.str());
  if (function == nullptr) {
    SmallVector<Type *> types;
    for (const Value *argument : arguments)
      types.push_back(argument->getType());
    function = Function::Create(FunctionType::get(result, types, false),
                                GlobalValue::ExternalLinkage, callee, module);
    function->setCallingConv(CallingConv::SPIR_FUNC);
    setPrimitiveAttributes(*function);
  }
  return emitCall(builder, function, arguments);
}

CallInst *emitCall(IRBuilderBase &builder, const KnownFunction &callee,
                   ArrayRef<Value *> arguments) {
  Function *function = declare(*builder.GetInsertBlock()->getModule(), callee);
  const auto fits = [](const Argument &parameter, const Value *argument) {
    return argument->getType() == parameter.getType() ||
           (argument->getType()->isPointerTy() && parameter.getType()->isPointerTy());
  };
  if (!std::equal(function->arg_begin(), function->arg_end(), arguments.begin(), arguments.end(),
                  fits))
    throw Error("internal error: a call of ", callee.name.str(), " does not have the table's type");
  return emitCoercedCall(builder, function, arguments);
}

Value *emitField(IRBuilderBase &builder, LaunchField field) {
  return emitCall(builder, primitive::launchField, builder.getInt32(static_cast<uint32_t>(field)));
}

Value *emitFieldPointer(IRBuilderBase &builder, LaunchField field) {
  return builder.CreateAddrSpaceCast(
      builder.CreateIntToPtr(emitField(builder, field), builder.getPtrTy(GlobalSpace)),
      builder.getPtrTy());
}

Value *coerce(IRBuilderBase &builder, Value *value, Type *type) {
  Type *from = value->getType();
  if (from == type)
    return value;
  if (from->isPointerTy() && type->isPointerTy())
    return builder.CreateAddrSpaceCast(value, type);
  if (from->isVoidTy() || from->isAggregateType() || type->isAggregateType())
    return Constant::getNullValue(type);
  const DataLayout &layout = builder.GetInsertBlock()->getDataLayout();
  Value *bits =
      builder.CreateBitOrPointerCast(value, builder.getIntNTy(layout.getTypeSizeInBits(from)));
  return builder.CreateBitOrPointerCast(
      builder.CreateZExtOrTrunc(bits, builder.getIntNTy(layout.getTypeSizeInBits(type))), type);
}

CallInst *emitCoercedCall(IRBuilderBase &builder, Function *callee, ArrayRef<Value *> arguments) {
  SmallVector<Value *> coerced;
  for (const Argument &parameter : callee->args())
    coerced.push_back(parameter.getArgNo() < arguments.size()
                          ? coerce(builder, arguments[parameter.getArgNo()], parameter.getType())
                          : Constant::getNullValue(parameter.getType()));
  return emitCall(builder, callee, coerced);
}

void replaceInstruction(Instruction *old, Value *replacement) {
  if (!old->use_empty())
    old->replaceAllUsesWith(replacement);
  old->eraseFromParent();
}

void inlineCall(CallInst *call) {
  InlineFunctionInfo info;
  const std::string name = calleeName(call).str();
  const InlineResult result = InlineFunction(*call, info, /*MergeAttributes=*/false,
                                             /*CalleeAAR=*/nullptr, /*InsertLifetime=*/false);
  if (!result.isSuccess())
    throw Error("cannot inline ", name, ": ", result.getFailureReason());
}

void forceInlining(Function &function) {
  function.removeFnAttr(Attribute::NoInline);
  function.addFnAttr(Attribute::AlwaysInline);
}

Function *createFunction(Module &module, const Twine &name, Type *result,
                         ArrayRef<Type *> parameters) {
  Function *function = Function::Create(FunctionType::get(result, parameters, false),
                                        GlobalValue::InternalLinkage, name, module);
  function->setCallingConv(CallingConv::SPIR_FUNC);
  function->setDoesNotThrow();
  function->setConvergent();
  BasicBlock::Create(module.getContext(), "entry", function);
  return function;
}

Function *moveBody(Function &function, Type *result, ArrayRef<Type *> extraParameters) {
  SmallVector<Type *> types(function.getFunctionType()->params());
  types.append(extraParameters.begin(), extraParameters.end());
  Function *moved = retype(function, result, types);
  moved->setAttributes(function.getAttributes());
  for (auto [old, parameter] : zip(function.args(), moved->args())) {
    old.replaceAllUsesWith(&parameter);
    parameter.takeName(&old);
  }
  return moved;
}

AllocaInst *createLocal(Function &function, Type *type, MaybeAlign alignment) {
  return new AllocaInst(type, 0, nullptr,
                        alignment.value_or(function.getDataLayout().getPrefTypeAlign(type)), "",
                        function.getEntryBlock().begin());
}

AllocaInst *createLocal(Function &function, uint64_t bytes, Align alignment) {
  return createLocal(function, ArrayType::get(Type::getInt8Ty(function.getContext()), bytes),
                     alignment);
}

uint64_t sizeOf(const AllocaInst &variable) {
  return variable.getAllocationSize(variable.getDataLayout()).value_or(TypeSize::getZero());
}

SmallVector<AllocaInst *> localsOf(Function &function) {
  SmallVector<AllocaInst *> locals = instructionsOf<AllocaInst>(function);
  erase_if(locals, [](const AllocaInst *local) { return !local->isStaticAlloca(); });
  return locals;
}

BasicBlock *isolateEntry(Function &function) {
  const SmallVector<AllocaInst *> locals = localsOf(function);
  BasicBlock *body = &function.getEntryBlock();
  BasicBlock *entry = BasicBlock::Create(function.getContext(), "locals", &function, body);
  BranchInst *jump = BranchInst::Create(body, entry);
  for (AllocaInst *local : locals)
    local->moveBefore(jump->getIterator());
  return body;
}

void emitZeroReturn(IRBuilderBase &builder) {
  Type *result = builder.getCurrentFunctionReturnType();
  if (result->isVoidTy())
    builder.CreateRetVoid();
  else
    builder.CreateRet(Constant::getNullValue(result));
}

void forgetInferredAttributes(Module &module) {
  LLVMContext &context = module.getContext();
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    for (const auto kind :
         {Attribute::Memory, Attribute::NoSync, Attribute::WillReturn, Attribute::NoReturn,
          Attribute::NoFree, Attribute::Speculatable, Attribute::AllocSize, Attribute::AllocKind})
      function.removeFnAttr(kind);
    function.setAttributes(
        function.getAttributes().removeAttributesAtIndex(context, AttributeList::ReturnIndex));
    for (Argument &parameter : function.args())
      parameter.removeAttr(Attribute::Returned);
    for (CallInst *call : instructionsOf<CallInst>(function)) {
      call->setTailCall(false);
      if (!isa<IntrinsicInst>(call))
        call->setAttributes({});
    }
  }
}

} // namespace ompspirv
