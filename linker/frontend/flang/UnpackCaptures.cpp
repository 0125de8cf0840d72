// Flang passes `teams` and `parallel` one struct that holds all they share. Each member becomes a
// parameter, as in clang's code, so that later passes can follow it.
#include "frontend/clang/Clang.h"
#include "frontend/flang/Flang.h"
#include "support/Retype.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace ompspirv {
namespace {

/// The first two parameters point to thread ids.
constexpr unsigned idParameters = 2;

/// Gives the members' values, and removes the struct. The caller must not use it any more.
SmallVector<Value *> takeMembers(AllocaInst *captures) {
  SmallVector<Value *> members(cast<StructType>(captures->getAllocatedType())->getNumElements());
  for (User *user : make_early_inc_range(captures->users()))
    if (auto *member = dyn_cast<GetElementPtrInst>(user)) {
      auto *store = cast<StoreInst>(member->user_back());
      members[cast<ConstantInt>(member->getOperand(2))->getZExtValue()] = store->getValueOperand();
      store->eraseFromParent();
      member->eraseFromParent();
    }
  return members;
}

Function *unpack(Function &old, ArrayRef<Value *> members) {
  SmallVector<Type *> types(old.getFunctionType()->params().take_front(idParameters));
  append_range(types, map_range(members, std::mem_fn(&Value::getType)));
  Function *body = retype(old, old.getReturnType(), types);
  for (unsigned index = 0; index < idParameters; ++index)
    old.getArg(index)->replaceAllUsesWith(body->getArg(index));
  for (User *user : make_early_inc_range(old.getArg(idParameters)->users())) {
    auto *member = cast<GetElementPtrInst>(user);
    replaceInstruction(
        cast<LoadInst>(member->user_back()),
        body->getArg(idParameters + cast<ConstantInt>(member->getOperand(2))->getZExtValue()));
    member->eraseFromParent();
  }
  return body;
}

void unpackTeams(CallInst *call) {
  Function &old = *call->getCalledFunction();
  SmallVector<Value *> arguments(call->arg_begin(), call->arg_begin() + idParameters);
  const SmallVector<Value *> members =
      takeMembers(cast<AllocaInst>(call->getArgOperand(idParameters)));
  append_range(arguments, members);
  IRBuilder<> builder(call);
  replaceInstruction(call, builder.CreateCall(unpack(old, members), arguments));
  old.eraseFromParent();
}

void unpackParallel(ParallelCall fork) {
  Function &old = *fork.body();
  auto *captures = cast<AllocaInst>(fork.arguments().front());
  cast<StoreInst>(*find_if(captures->users(), IsaPred<StoreInst>))->eraseFromParent();
  const SmallVector<Value *> members = takeMembers(captures);
  IRBuilder<> builder(fork.call);
  Value *list =
      createLocal(*fork.call->getFunction(), ArrayType::get(builder.getPtrTy(), members.size()));
  for (const auto [index, member] : enumerate(members))
    builder.CreateStore(member, builder.CreateConstGEP1_64(builder.getPtrTy(), list, index));
  fork.call->setArgOperand(ParallelCall::listOperand, list);
  old.replaceAllUsesWith(unpack(old, members));
  old.eraseFromParent();
}

/// A value that flang passes as an address is marked by a cast to an integer.
void retypeKernel(Function &old) {
  const auto isValue = [](const Argument &parameter) {
    return parameter.hasOneUse() && isa<PtrToIntInst>(parameter.user_back());
  };
  Function *kernel = retype(
      old, old.getReturnType(), map_to_vector(old.args(), [&](const Argument &parameter) {
        return (isValue(parameter) ? *parameter.user_back() : static_cast<const Value &>(parameter))
            .getType();
      }));
  for (auto [before, after] : zip(old.args(), kernel->args()))
    if (isValue(before))
      replaceInstruction(cast<Instruction>(before.user_back()), &after);
    else
      before.replaceAllUsesWith(&after);
  old.replaceAllUsesWith(kernel);
  old.eraseFromParent();
}

} // namespace

void unpackCaptures(Program &program) {
  for (Function *function : flangFunctions(*program.module)) {
    if (function->getCallingConv() == CallingConv::SPIR_KERNEL) {
      retypeKernel(*function);
      continue;
    }
    auto *call = function->hasOneUse() ? dyn_cast<CallInst>(function->user_back()) : nullptr;
    const bool isParallel = call != nullptr && calleeName(call) == ParallelCall::name;
    const bool isTeams = call != nullptr && call->getCalledOperand() == function &&
                         function->getName().contains("..omp_par");
    if (!isParallel && !isTeams)
      continue;
    function->setName(function->getName().split("..omp_par").first.str() + "_omp_outlined");
    if (function->arg_size() > idParameters)
      isParallel ? unpackParallel({call}) : unpackTeams(call);
  }
}

} // namespace ompspirv
