#include "native/Retarget.h"

#include "common/BuiltInPath.h"
#include "ir/Hints.h"
#include "support/Calls.h"
#include "support/Files.h"

#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/SourceMgr.h>

namespace ompspirv {
namespace {

bool isKernel(const Function &function) {
  return function.getCallingConv() == CallingConv::SPIR_KERNEL;
}

/// Both vendors call the generic space 0, and the data layout says where locals are. Pointers cross
/// no phi or call, so retyping each instruction is enough.
void renumberSpaces(Module &module) {
  LLVMContext &context = module.getContext();
  for (Instruction *instruction : instructionsOf<Instruction>(module))
    if (instruction->getType() == PointerType::get(context, GenericSpace))
      instruction->mutateType(PointerType::getUnqual(context));
    else if (instruction->getType() == PointerType::get(context, PrivateSpace))
      instruction->mutateType(module.getDataLayout().getAllocaPtrType(context));
  for (CastInst *cast : instructionsOf<CastInst>(module))
    if (cast->getSrcTy() == cast->getDestTy())
      replaceInstruction(cast, cast->getOperand(0));
}

} // namespace

std::string findDependency(const Setting &setting, StringRef configured, StringRef cards,
                           StringRef what) {
  std::string path = setting.text().value_or(configured.str());
  if (!sys::fs::exists(path))
    throw Error(cards.str(), " need ", what.str(), ", which is not at '", path,
                "'; run scripts/setup or set ", setting.name);
  return path;
}

std::string findLld(StringRef users) {
  return findDependency(settings::lld, builtInPath(OMP_SPIRV_LLD), users, "the program ld.lld");
}

std::unique_ptr<Module> readBack(StringRef spirv, const TargetMachine &machine, StringRef cards,
                                 LLVMContext &context) {
  const TemporaryFolder folder;
  writeFile(folder.file("in.spv"), spirv);
  folder.run({findDependency(settings::translator, builtInPath(OMP_SPIRV_TRANSLATOR), cards,
                             "the program llvm-spirv"),
              "-r", "--spirv-target-env=SPV-IR", folder.file("in.spv"), "-o",
              folder.file("out.bc")});
  SMDiagnostic problem;
  std::unique_ptr<Module> module = parseIRFile(folder.file("out.bc"), problem, context);
  if (!module || count_if(*module, isKernel) != 1)
    throw Error("the SPIR-V has no kernel of ours. ", problem.getMessage().str());
  module->setTargetTriple(machine.getTargetTriple());
  module->setDataLayout(machine.createDataLayout());
  renumberSpaces(*module);
  readHints(*module);
  return module;
}

NativeKernel makeKernel(Module &module, CallingConv::ID convention) {
  Function *old = &*find_if(module, isKernel);
  ArrayRef<Type *> parameters = old->getFunctionType()->params();
  SmallVector<Value *> arguments;
  if (!parameters.empty() && parameters.back()->isPointerTy()) {
    parameters = parameters.drop_back();
    auto *shared =
        new GlobalVariable(module, ArrayType::get(Type::getInt8Ty(module.getContext()), 0), false,
                           GlobalValue::ExternalLinkage, nullptr, "team_memory", nullptr,
                           GlobalValue::NotThreadLocal, LocalSpace);
    shared->setAlignment(Align(scratchAlignment));
    arguments.push_back(shared);
  }
  Function *kernel = createFunction(module, "", old->getReturnType(), parameters);
  kernel->takeName(old);
  arguments.insert(arguments.begin(), pointer_iterator(kernel->arg_begin()),
                   pointer_iterator(kernel->arg_end()));
  IRBuilder<> builder(&kernel->getEntryBlock());
  emitCall(builder, old, arguments);
  builder.CreateRetVoid();
  forceInlining(*old);
  std::optional<uint64_t> mostThreads;
  if (const MDNode *hint = old->getMetadata("work_group_size_hint"))
    mostThreads = mdconst::extract<ConstantInt>(hint->getOperand(0))->getZExtValue();

  for (Function &function : module) {
    function.setCallingConv(CallingConv::C);
    function.clearMetadata();
    if (!function.isDeclaration())
      function.setConvergent();
  }
  for (CallInst *call : instructionsOf<CallInst>(module))
    call->setCallingConv(CallingConv::C);
  kernel->setCallingConv(convention);
  kernel->setLinkage(GlobalValue::ExternalLinkage);
  return {kernel, mostThreads};
}

bool callsAnyStartingWith(const Module &module, StringRef prefix) {
  return any_of(module,
                [&](const Function &function) { return function.getName().starts_with(prefix); });
}

void linkMathsLibrary(Module &module, const std::string &path) {
  SMDiagnostic problem;
  std::unique_ptr<Module> library = getLazyIRFileModule(path, problem, module.getContext());
  if (!library)
    throw Error("cannot read ", path, ": ", problem.getMessage().str());
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  if (Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded))
    throw Error("cannot link ", path);
}

void optimise(Function &kernel, TargetMachine &machine) {
  Module &module = *kernel.getParent();
  for (GlobalObject &global : module.global_objects())
    if (!global.isDeclaration() && &global != &kernel)
      global.setLinkage(GlobalValue::InternalLinkage);
  PassBuilder builder(&machine);
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager cycles;
  ModuleAnalysisManager modules;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(cycles);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, cycles, modules);
  builder.buildPerModuleDefaultPipeline(OptimizationLevel::O3).run(module, modules);
  // When InstCombine turns a phi of integers into one of pointers, it overlooks their spaces.
  for (BitCastInst *cast : instructionsOf<BitCastInst>(module))
    if (cast->getSrcTy()->isPointerTy() && cast->getSrcTy() != cast->getDestTy())
      replaceInstruction(
          cast, IRBuilder<>(cast).CreateAddrSpaceCast(cast->getOperand(0), cast->getDestTy()));
}

} // namespace ompspirv
