// Drivers have no function pointers. A function's address becomes an id, and a call through a
// pointer a switch over the functions of that type whose address is taken.
#include "program/Program.h"

#include <llvm/Support/xxhash.h>

namespace ompspirv {
namespace {

/// A function's id is a hash of its name, so that separately linked libraries agree on it. The top
/// bit is set, which no host address has. The low bits are clear, because in a pointer to a member
/// function bit 0 means `virtual`.
uint64_t idOf(const Function &function) {
  return (xxh3_64bits(function.getName()) | uint64_t{1} << 63) & ~uint64_t{15};
}

struct Target {
  Function *function;
  GlobalVariable *hostAddress; ///< For a function declared `indirect`.
};

Function *createDispatcher(Module &module, FunctionType *type, ArrayRef<Target> targets) {
  LLVMContext &context = module.getContext();
  SmallVector<Type *> parameters{Type::getInt64Ty(context)};
  append_range(parameters, type->params());
  Function *dispatcher = createFunction(module, "dispatch", type->getReturnType(), parameters);
  Value *pointer = dispatcher->getArg(0);
  const SmallVector<Value *> arguments(make_pointer_range(drop_begin(dispatcher->args())));

  IRBuilder<> builder(&dispatcher->getEntryBlock());
  BasicBlock *unmatched = BasicBlock::Create(context, "", dispatcher);
  SwitchInst *choice = builder.CreateSwitch(pointer, unmatched);
  for (const auto [function, hostAddress] : targets) {
    BasicBlock *match = BasicBlock::Create(context, "", dispatcher);
    choice->addCase(builder.getInt64(idOf(*function)), match);
    builder.SetInsertPoint(match);
    Value *result = emitCall(builder, function, arguments);
    builder.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
    if (hostAddress == nullptr)
      continue;
    builder.SetInsertPoint(unmatched);
    unmatched = BasicBlock::Create(context, "", dispatcher);
    builder.CreateCondBr(
        builder.CreateICmpEQ(pointer, builder.CreateLoad(pointer->getType(), hostAddress)), match,
        unmatched);
  }
  builder.SetInsertPoint(unmatched);
  emitCall(builder, service::unknownFunction, pointer);
  builder.CreateUnreachable();
  return dispatcher;
}

DenseMap<const Function *, GlobalVariable *> addHostAddresses(Program &program) {
  DenseMap<const Function *, GlobalVariable *> cells;
  Type *word = Type::getInt64Ty(program.module->getContext());
  for (const GlobalVariable *entry : program.indirectEntries) {
    const auto *function = cast<Function>(entry->getInitializer()->stripPointerCasts());
    auto *cell =
        new GlobalVariable(*program.module, word, false, GlobalValue::ExternalLinkage,
                           ConstantInt::get(word, 0), entry->getName() + hostAddressSuffix);
    program.exported.insert(cell);
    cells[function] = cell;
  }
  return cells;
}

} // namespace

void lowerIndirectCalls(Program &program) {
  Module &module = *program.module;
  const auto hostAddresses = addHostAddresses(program);
  const auto isAddress = [](const Use &use) {
    const auto *call = dyn_cast<CallInst>(use.getUser());
    return call == nullptr || !call->isCallee(&use);
  };
  DenseMap<FunctionType *, SmallVector<Target>> targets;
  for (Function &function : module) {
    function.removeDeadConstantUsers();
    if (none_of(function.uses(), isAddress))
      continue;
    if (!function.isDeclaration())
      targets[function.getFunctionType()].push_back({&function, hostAddresses.lookup(&function)});
    Constant *id = ConstantInt::get(Type::getInt64Ty(module.getContext()), idOf(function));
    const bool isAbsent = function.hasExternalWeakLinkage();
    function.replaceUsesWithIf(isAbsent ? Constant::getNullValue(function.getType())
                                        : ConstantExpr::getIntToPtr(id, function.getType()),
                               isAddress);
  }

  DenseMap<FunctionType *, Function *> dispatchers;
  for (CallInst *call : instructionsOf<CallInst>(module)) {
    if (isa<Function, InlineAsm>(call->getCalledOperand()))
      continue;
    Function *&dispatcher = dispatchers[call->getFunctionType()];
    if (dispatcher == nullptr)
      dispatcher =
          createDispatcher(module, call->getFunctionType(), targets[call->getFunctionType()]);
    IRBuilder<> builder(call);
    SmallVector<Value *> arguments{call->getCalledOperand()};
    append_range(arguments, call->args());
    replaceInstruction(call, emitCoercedCall(builder, dispatcher, arguments));
  }
}

} // namespace ompspirv
