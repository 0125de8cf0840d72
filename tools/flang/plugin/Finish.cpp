// Repairs to the whole module, as flang finishes writing it.
#include "MapItems.h"
#include "common/FortranNames.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

using namespace ompspirv;

namespace {

/// A `declare target` variable of a program or procedure is local to its file. LLVM would then tell
/// the runtime nothing of it, and `target update` would do nothing.
void exportDeclaredVariables(OpenMPIRBuilder &openMP) {
  openMP.OffloadInfoManager.actOnDeviceGlobalVarEntriesInfo([&](StringRef name, const auto &) {
    if (GlobalVariable *variable = openMP.M.getNamedGlobal(name);
        variable != nullptr && variable->hasLocalLinkage())
      variable->setLinkage(GlobalValue::ExternalLinkage);
  });
}

/// Flang drops the whole of a `single` with `copyprivate` from the device's code, so only the
/// host's compile sees it. That leaves a note under the function's name.
void refuseCopyprivate(const Module &module, bool isDevice) {
  const auto noteFor = [](const Function &function) {
    return "copyprivate " + function.getName().str();
  };
  if (const Function *copy = module.getFunction("__kmpc_copyprivate"); copy != nullptr && !isDevice)
    for (const User *call : copy->users())
      writePassing(noteFor(*cast<Instruction>(call)->getFunction()), Passing());
  for (const Function &function : module) {
    if (!isDevice || function.isDeclaration() || readPassing(noteFor(function)).empty())
      continue;
    const StringRef name = function.getName();
    refuse(fortranProcedureName(name).value_or("the target region at line " +
                                               name.rsplit("_l").second.str()),
           "flang cannot compile `copyprivate` for a device, nor a `workshare` that needs a "
           "temporary array. Make the variable shared");
  }
}

/// Code that LLVM writes for the host's runtime passes locals without a cast, which flang's
/// verifier would refuse.
void castArguments(Function &function) {
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction))
      for (auto [argument, type] : zip(call->args(), call->getFunctionType()->params()))
        if (type->isPointerTy() && argument->getType()->isPointerTy())
          argument.set(IRBuilder<>(call).CreateAddrSpaceCast(argument, type));
}

/// LLVM gives no line to the call of a region with `depend`, which the verifier refuses under -g.
void locateCalls(Function &function) {
  if (DISubprogram *scope = function.getSubprogram())
    for (Instruction &call : instructions(function))
      if (isa<CallInst>(call) && !call.getDebugLoc())
        call.setDebugLoc(DILocation::get(function.getContext(), 0, 0, scope));
}

/// Two names in an EQUIVALENCE are one argument of a region, which may have only one under -g.
void dropSecondNames(Function &function) {
  DenseMap<std::pair<const DIScope *, unsigned>, const DILocalVariable *> arguments;
  for (Instruction &instruction : instructions(function))
    for (DbgVariableRecord &record :
         make_early_inc_range(filterDbgVars(instruction.getDbgRecordRange())))
      if (const DILocalVariable *name = record.getVariable();
          name->isParameter() &&
          arguments.try_emplace({name->getScope(), name->getArg()}, name).first->second != name)
        record.eraseFromParent();
}

/// For an atomic on a complex number, LLVM passes the size of its address.
void correctAtomicSizes(Module &module) {
  for (const char *name : {"__atomic_load", "__atomic_store", "__atomic_compare_exchange"})
    if (Function *routine = module.getFunction(name))
      for (User *call : routine->users())
        if (const auto *value = dyn_cast<AllocaInst>(call->getOperand(2)->stripPointerCasts()))
          call->setOperand(0, ConstantInt::get(call->getOperand(0)->getType(),
                                               *value->getAllocationSize(module.getDataLayout())));
}

} // namespace

void OpenMPIRBuilder::finalize(Function *only) {
  exportDeclaredVariables(*this);
  refuseCopyprivate(M, Config.isTargetDevice());
  correctAtomicSizes(M);
  for_each(M, readAbsentDescriptorsAsEmpty);
  const auto finish = stock(&OpenMPIRBuilder::finalize);
  finish(this, only);
  for (Function &function : M) {
    castArguments(function);
    locateCalls(function);
    dropSecondNames(function);
  }
}
