// Links what the program needs of the device runtime. A user's own definition of a name wins.
#include "ir/Normalise.h"
#include "program/Program.h"

#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

namespace ompspirv {
namespace {

/// Passes that run on each kernel call these, so they must survive until then.
bool isNeededLater(StringRef name) {
  const KnownFunction *known = findKnownFunction(name);
  return known != nullptr && known->isLate;
}

/// Casts the arguments and result of each call whose type is not the callee's. C allows that, and
/// the runtime takes integers where omp.h has handles.
void reconcileCalls(Function &callee) {
  for (CallInst *call : callsTo(callee)) {
    if (call->getFunctionType() == callee.getFunctionType())
      continue;
    IRBuilder<> builder(call);
    CallInst *result = emitCoercedCall(builder, &callee, SmallVector<Value *>(call->args()));
    result->copyMetadata(*call);
    replaceInstruction(call,
                       call->use_empty() ? nullptr : coerce(builder, result, call->getType()));
  }
}

} // namespace

std::unique_ptr<Module> readLibrary(const Program &program, StringRef file) {
  const std::string path = concat(program.libraryFolder, '/', file.str());
  SMDiagnostic problem;
  std::unique_ptr<Module> library =
      getLazyIRFileModule(path, problem, program.module->getContext());
  if (!library)
    throw Error("cannot read the device runtime ", path, ": ", problem.getMessage().str());
  library->setTargetTriple(program.module->getTargetTriple());
  library->setDataLayout(program.module->getDataLayout());
  if (llvm::Error error = library->materializeMetadata())
    throw Error(toString(std::move(error)));
  if (NamedMDNode *flags = library->getModuleFlagsMetadata())
    flags->clearOperands();
  return library;
}

void linkRuntime(Program &program) {
  Module &module = *program.module;
  std::unique_ptr<Module> runtime = readLibrary(program, "deviceRTL.bc");
  if (NamedMDNode *flags = module.getModuleFlagsMetadata())
    flags->clearOperands();
  for (GlobalObject &global : runtime->global_objects()) {
    global.setComdat(nullptr);
    if (!global.isDeclaration() && !global.hasLocalLinkage() && !isNeededLater(global.getName()))
      global.setLinkage(GlobalValue::LinkOnceODRLinkage);
  }

  DenseSet<const Function *> users;
  for (const Function &function : module)
    if (!function.isDeclaration())
      users.insert(&function);
  if (Linker::linkModules(module, std::move(runtime)))
    throw Error("cannot link the device runtime");

  DenseSet<const GlobalValue *> roots(program.exported.begin(), program.exported.end());
  for (const KernelSource &kernel : program.kernels)
    roots.insert(kernel.entry);
  for (GlobalObject &global : module.global_objects())
    if (!global.isDeclaration()) {
      const bool isRoot = roots.contains(&global) || isNeededLater(global.getName());
      global.setVisibility(GlobalValue::DefaultVisibility);
      global.setLinkage(isRoot ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage);
    }
  for (Function &function : module)
    if (!users.contains(&function))
      normaliseFunction(function);
  for (Function &function : module)
    reconcileCalls(function);
}

} // namespace ompspirv
