// Flang calls AMD's maths library by name, and passes complex numbers as values. Clang, and so the
// runtime, passes them through memory.
#include "frontend/flang/Flang.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace ompspirv {
namespace {

/// `__ocml_sin_f32` is `sinf`.
void renameMaths(Function &function) {
  StringRef name = function.getName();
  const bool isFloat = name.consume_back("_f32");
  if (!name.consume_front("__ocml_") || !(isFloat || name.consume_back("_f64")))
    return;
  const std::string own = concat(name == "pown" ? "powi" : name.str(), isFloat ? "f" : "");
  function.replaceAllUsesWith(
      function.getParent()->getOrInsertFunction(own, function.getFunctionType()).getCallee());
}

bool hasAggregate(const FunctionType *type) {
  return any_of(type->subtypes(), std::mem_fn(&Type::isAggregateType));
}

bool hasByValue(const AttributeList &attributes) {
  return attributes.hasAttrSomewhere(Attribute::ByVal);
}

/// Flang passes the two parts of a complex(8) as two arguments. The runtime is not linked yet, so
/// for its functions only the name tells.
bool takesPair(const Function &callee, unsigned position, const Type *given) {
  if (!given->isDoubleTy())
    return false;
  if (callee.isDeclaration())
    return callee.getName().starts_with("c") || callee.getName().starts_with("_FortranAzpow");
  return position < callee.arg_size() && callee.hasParamAttribute(position, Attribute::ByVal);
}

/// For a call from Fortran.
void callThroughMemory(CallInst *call, Function &callee) {
  IRBuilder<> builder(call);
  Function &caller = *call->getFunction();
  Value *result =
      call->getType()->isAggregateType() ? createLocal(caller, call->getType()) : nullptr;
  SmallVector<Value *> arguments(result != nullptr ? 1 : 0, result);
  for (unsigned next = 0; next < call->arg_size(); ++next) {
    Value *value = call->getArgOperand(next);
    if (next + 1 < call->arg_size() && takesPair(callee, arguments.size(), value->getType())) {
      value = builder.CreateInsertValue(PoisonValue::get(ArrayType::get(value->getType(), 2)),
                                        value, 0);
      value = builder.CreateInsertValue(value, call->getArgOperand(++next), 1);
    }
    const bool isAggregate = value->getType()->isAggregateType();
    arguments.push_back(isAggregate ? createLocal(caller, value->getType()) : value);
    if (isAggregate)
      builder.CreateStore(value, arguments.back());
  }
  CallInst *replacement = builder.CreateCall(
      FunctionType::get(result != nullptr ? builder.getVoidTy() : call->getType(),
                        map_to_vector(arguments, std::mem_fn(&Value::getType)), false),
      &callee, arguments);
  replacement->copyMetadata(*call);
  replaceInstruction(call, result != nullptr ? builder.CreateLoad(call->getType(), result)
                                             : static_cast<Value *>(replacement));
}

/// For a call from C.
void callWithValues(CallInst *call, Function &callee) {
  IRBuilder<> builder(call);
  const bool hasResult = callee.getReturnType()->isAggregateType();
  SmallVector<Value *> arguments;
  for (Use &argument : drop_begin(call->args(), hasResult ? 1 : 0)) {
    if (arguments.size() >= callee.arg_size())
      break;
    Type *type = callee.getArg(arguments.size())->getType();
    const bool isInMemory = call->isByValArgument(argument.getOperandNo());
    arguments.push_back(isInMemory ? builder.CreateLoad(type, argument) : argument.get());
    if (isInMemory && type->isDoubleTy())
      arguments.push_back(builder.CreateLoad(type, builder.CreateConstGEP1_32(type, argument, 1)));
  }
  Value *result = emitCoercedCall(builder, &callee, arguments);
  if (hasResult)
    builder.CreateStore(result, call->getArgOperand(0));
  replaceInstruction(call, call->use_empty() ? nullptr : result);
}

/// Gives the call a callee that the link refuses under this name, if a kernel reaches it.
void refuseAs(StringRef intrinsic, Instruction *instruction) {
  IRBuilder<> builder(instruction);
  emitCall(builder, "_FortranA" + intrinsic, builder.getVoidTy())->copyMetadata(*instruction);
}

void refuseWhatIsLacking(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    StringRef name = calleeName(&instruction);
    name.consume_back("f");
    if (is_contained({"j0", "j1", "jn", "y0", "y1", "yn"}, name))
      refuseAs("Bessel" + name.take_front().upper() + name.drop_front().str(), &instruction);
    // The type of an object that the host made is the host's, and would equal none of these.
    if (isa<ICmpInst>(instruction) &&
        any_of(instruction.operand_values(), [](const Value *operand) {
          const auto *address = dyn_cast<PtrToIntOperator>(operand);
          return address != nullptr &&
                 address->getPointerOperand()->stripPointerCasts()->getName().contains("XdtX");
        }))
      refuseAs("SelectType", &instruction);
  }
}

} // namespace

void matchFlangCalls(Program &program) {
  Module &module = *program.module;
  const SmallVector<Function *> functions = flangFunctions(module);
  if (functions.empty())
    return;
  for (Function &function : module)
    renameMaths(function);
  for (Function *function : functions) {
    refuseWhatIsLacking(*function);
    for (CallInst *release : callsIn(*function, "free")) {
      IRBuilder<> builder(release);
      emitCall(builder, service::deallocate, release->getArgOperand(0))->copyMetadata(*release);
      release->eraseFromParent();
    }
  }
  for (CallInst *call : instructionsOf<CallInst>(module)) {
    auto *callee = dyn_cast<Function>(call->getCalledOperand());
    const bool isFromFlang = call->getFunction()->hasFnAttribute(flang::compiled);
    if (callee == nullptr || callee->isIntrinsic() ||
        isFromFlang == callee->hasFnAttribute(flang::compiled))
      continue;
    if (isFromFlang &&
        (hasAggregate(call->getFunctionType()) || hasByValue(callee->getAttributes())))
      callThroughMemory(call, *callee);
    else if (!isFromFlang &&
             (hasAggregate(callee->getFunctionType()) || hasByValue(call->getAttributes())))
      callWithValues(call, *callee);
  }
}

} // namespace ompspirv
