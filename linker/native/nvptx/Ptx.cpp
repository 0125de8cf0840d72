// NVIDIA's driver takes no SPIR-V. The Khronos translator reads it back into LLVM IR, which is then
// retargeted and compiled. This handles the SPIR-V that the linker writes, not every module.
#include "common/Settings.h"
#include "ir/LoopHints.h"
#include "native/Targets.h"
#include "native/nvptx/Nvptx.h"
#include "support/Calls.h"
#include "support/CodeGenerator.h"
#include "support/Files.h"

#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

namespace ompspirv {
namespace {

std::string findDependency(const Setting &setting, StringRef configured, StringRef what) {
  std::string path = setting.text().value_or(configured.str());
  if (!sys::fs::exists(path))
    throw Error("NVIDIA cards need ", what.str(), ", which is not at '", path,
                "'; run scripts/setup or set ", setting.name);
  return path;
}

bool isKernel(const Function &function) {
  return function.getCallingConv() == CallingConv::SPIR_KERNEL;
}

std::unique_ptr<Module> readBack(StringRef spirv, LLVMContext &context) {
  const TemporaryFolder folder;
  writeFile(folder.file("in.spv"), spirv);
  folder.run({findDependency(settings::translator, OMP_SPIRV_TRANSLATOR, "the program llvm-spirv"),
              "-r", "--spirv-target-env=SPV-IR", folder.file("in.spv"), "-o",
              folder.file("out.bc")});
  SMDiagnostic problem;
  std::unique_ptr<Module> module = parseIRFile(folder.file("out.bc"), problem, context);
  if (!module || count_if(*module, isKernel) != 1)
    throw Error("the SPIR-V has no kernel of ours. ", problem.getMessage().str());
  return module;
}

/// NVPTX calls the generic space 0 and keeps locals there too. Pointers cross no phi or call, so
/// retyping each instruction is enough.
void renumberGenericSpace(Module &module) {
  Type *generic = PointerType::getUnqual(module.getContext());
  for (Instruction *instruction : instructionsOf<Instruction>(module))
    if (instruction->getType() == PointerType::get(module.getContext(), GenericSpace))
      instruction->mutateType(generic);
  for (CastInst *cast : instructionsOf<CastInst>(module))
    if (cast->getSrcTy() == cast->getDestTy())
      replaceInstruction(cast, cast->getOperand(0));
}

void makeKernel(Module &module) {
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
  if (const MDNode *hint = old->getMetadata("work_group_size_hint")) {
    kernel->addFnAttr("nvvm.maxntid",
                      utostr(mdconst::extract<ConstantInt>(hint->getOperand(0))->getZExtValue()));
    // The driver's assembler takes this for granted, and `ptxas` does not.
    kernel->addFnAttr("nvvm.minctasm", "1");
  }

  for (Function &function : module) {
    function.setCallingConv(CallingConv::C);
    function.clearMetadata();
    if (!function.isDeclaration())
      function.setConvergent();
  }
  for (CallInst *call : instructionsOf<CallInst>(module))
    call->setCallingConv(CallingConv::C);
  kernel->setCallingConv(CallingConv::PTX_Kernel);
  kernel->setLinkage(GlobalValue::ExternalLinkage);
}

void linkLibdevice(Module &module) {
  if (none_of(module,
              [](const Function &function) { return function.getName().starts_with("__nv_"); }))
    return;
  SMDiagnostic problem;
  std::unique_ptr<Module> library = getLazyIRFileModule(
      findDependency(settings::libdevice, OMP_SPIRV_LIBDEVICE, "CUDA's libdevice.10.bc"), problem,
      module.getContext());
  if (!library)
    throw Error("cannot read libdevice: ", problem.getMessage().str());
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  if (Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded))
    throw Error("cannot link libdevice");
  module.addModuleFlag(Module::Override, "nvvm-reflect-prec-sqrt", 1U);
}

void optimise(Module &module, TargetMachine &machine) {
  for (GlobalObject &global : module.global_objects())
    if (!global.isDeclaration() &&
        (isa<GlobalVariable>(global) ||
         cast<Function>(global).getCallingConv() != CallingConv::PTX_Kernel))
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

/// PTX for an older card runs on a newer one, so a card that this LLVM does not know gets that.
std::unique_ptr<TargetMachine> machineFor(StringRef architecture) {
  constexpr unsigned oldest = 60;
  constexpr unsigned beyondAny = 1000;
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  unsigned version = 0;
  StringRef digits = architecture;
  if (!digits.consume_front("sm_") || digits.getAsInteger(10, version) || version < oldest ||
      version >= beyondAny)
    throw Error("unknown NVIDIA architecture '", architecture.str(), "'; give sm_", oldest,
                " or a later one");
  const Triple triple("nvptx64-nvidia-cuda");
  const auto any = createMachine(triple, "", CodeGenOptLevel::None);
  while (!any->getMCSubtargetInfo()->isCPUStringValid(concat("sm_", version)))
    --version;
  return createMachine(triple, concat("sm_", version), CodeGenOptLevel::Aggressive);
}

/// Machine code spares the first launch the driver's compiler. Nothing if the CUDA toolkit that
/// libdevice comes from has no `ptxas`, or one that does not know the architecture.
std::optional<std::string> assemblePtx(StringRef ptx, StringRef architecture) {
  const std::string libdevice = settings::libdevice.text().value_or(OMP_SPIRV_LIBDEVICE);
  const std::string ptxas = sys::path::parent_path(libdevice).str() + "/../../bin/ptxas";
  if (!sys::fs::can_execute(ptxas))
    return std::nullopt;
  const TemporaryFolder folder;
  writeFile(folder.file("in.ptx"), ptx);
  try {
    folder.run(
        {ptxas, "--gpu-name", architecture, folder.file("in.ptx"), "-o", folder.file("out.cubin")});
  } catch (const Error &error) {
    if (StringRef(error.what()).contains("is not defined for option"))
      return std::nullopt;
    throw;
  }
  return readFile(folder.file("out.cubin"));
}

SmallVector<NativeBinary> compile(StringRef spirv, StringRef /*entryPoint*/,
                                  StringRef architecture) {
  SmallVector<NativeBinary> binaries{{architecture.str(), translateToPtx(spirv, architecture)}};
  if (std::optional<std::string> cubin = assemblePtx(binaries.front().code, architecture))
    binaries.push_back({architecture.str() + ".cubin", std::move(*cubin)});
  return binaries;
}

Features featuresOf(StringRef architecture) {
  Features features{Feature::FloatAtomics, Feature::SubGroups};
  if (architecture.compare_numeric("sm_70") >= 0)
    features.add(Feature::Warps);
  return features;
}

} // namespace

const NativeTarget nvidiaTarget{[](StringRef name) { return name.starts_with("sm_"); }, featuresOf,
                                compile};

std::string translateToPtx(StringRef spirv, StringRef architecture) {
  const std::unique_ptr<TargetMachine> machine = machineFor(architecture);
  // NVIDIA's assembler does this itself, in fewer registers.
  setLlvmOption("disable-lsr", "true");
  setLlvmOption("unroll-max-count", "4");
  LLVMContext context;
  const std::unique_ptr<Module> module = readBack(spirv, context);
  module->setTargetTriple(machine->getTargetTriple());
  module->setDataLayout(machine->createDataLayout());
  renumberGenericSpace(*module);
  readLoopHints(*module);
  lowerBuiltinsToNvvm(*module);
  pairSinAndCos(*module);
  makeKernel(*module);
  linkLibdevice(*module);
  chooseUnrolling(*module);
  optimise(*module, *machine);
  widenMasks(*module);
  guardSkippedExits(*module);
  return generateCode(*machine, *module, CodeGenFileType::AssemblyFile);
}

} // namespace ompspirv
