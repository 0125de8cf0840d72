// Clang can write bitcode that LLVM refuses to read. These parts are left out.
#include "frontend/clang/Clang.h"

namespace ompspirv {
namespace {

bool isCombiner(const Function &function) {
  return function.getName().contains("omp$reduction$reduction_func");
}

bool hasVariableLength(const Value *variable) {
  variable = variable->stripPointerCasts();
  if (const auto *local = dyn_cast<AllocaInst>(variable))
    return !isa<Constant>(local->getArraySize());
  return calleeName(variable) == "__kmpc_alloc_shared" &&
         !isa<Constant>(cast<CallInst>(variable)->getArgOperand(0));
}

/// Whether one of the combiner's variables has a variable length. The combiner is called by a
/// callback, and the callback is passed to the runtime's reduction. In that call the list of
/// variables stands just before the first callback.
bool combinesVariableLength(Function &combiner) {
  for (User *use : combiner.materialized_users())
    for (Use &callback : cast<Instruction>(use)->getFunction()->materialized_uses())
      if (auto *call = cast<CallInst>(callback.getUser());
          !isa<Function>(call->getOperand(callback.getOperandNo() - 1)))
        return any_of(storedElements(call, call->getOperand(callback.getOperandNo() - 1)),
                      hasVariableLength);
  return false;
}

} // namespace

/// Clang's combiner for an array of variable length uses another function's values, and cannot even
/// be read. It is left a declaration.
llvm::Error readClangBodies(Module &module) {
  for (Function &function : module)
    if (!isCombiner(function))
      if (llvm::Error error = function.materialize())
        return error;
  for (Function &function : module)
    if (isCombiner(function) && combinesVariableLength(function)) {
      function.setIsMaterializable(false);
      function.deleteBody();
    }
  // Clang can leave an alias of a constructor that it did not emit, which the reader takes for
  // fatal.
  for (GlobalAlias &alias : make_early_inc_range(module.aliases()))
    if (alias.getAliaseeObject()->isDeclaration()) {
      Function *undefined = Function::Create(cast<FunctionType>(alias.getValueType()),
                                             GlobalValue::ExternalLinkage, "", module);
      undefined->takeName(&alias);
      alias.replaceAllUsesWith(ConstantExpr::getPointerCast(undefined, alias.getType()));
      alias.eraseFromParent();
    }
  return module.materializeAll();
}

} // namespace ompspirv
