// Links clang's device objects into one module.
#include "program/Program.h"

#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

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

/// The call is a reduction if it passes a callback that calls the combiner. The list comes just
/// before the first callback.
bool combinesVariableLength(Function &combiner) {
  for (User *use : combiner.materialized_users())
    for (Use &callback : cast<Instruction>(use)->getFunction()->materialized_uses())
      if (auto *call = cast<CallInst>(callback.getUser());
          !isa<Function>(call->getOperand(callback.getOperandNo() - 1)))
        return any_of(storedElements(call, call->getOperand(callback.getOperandNo() - 1)),
                      hasVariableLength);
  return false;
}

/// Clang's combiner for an array of variable length uses another function's values, and cannot even
/// be read. It is left a declaration.
llvm::Error readBodies(Module &module) {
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

} // namespace

std::unique_ptr<Module> readInputs(ArrayRef<std::string> paths, LLVMContext &context) {
  auto program = std::make_unique<Module>("program", context);
  Linker linker(*program);
  for (const std::string &path : paths) {
    SMDiagnostic problem;
    std::unique_ptr<Module> input = getLazyIRFileModule(path, problem, context);
    if (!input || input->getTargetTriple().getArch() != Triple::spirv64)
      throw Error(path, " is not device bitcode for spirv64; compile it with omp-spirv's clang");
    if (llvm::Error error = readBodies(*input))
      throw Error("cannot read the device code of ", path, ": ", toString(std::move(error)));
    // The host may ask for an inline variable that no device code uses.
    for (GlobalVariable &variable : input->globals())
      if (variable.hasLinkOnceLinkage() && !variable.isConstant())
        variable.setLinkage(GlobalValue::WeakODRLinkage);
    if (linker.linkInModule(std::move(input)))
      throw Error("cannot link the device code of ", path);
  }
  return program;
}

} // namespace ompspirv
