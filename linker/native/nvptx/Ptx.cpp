// The steps from SPIR-V to PTX, and from there to a cubin.
#include "common/BuiltInPath.h"
#include "native/Retarget.h"
#include "native/Targets.h"
#include "native/nvptx/Nvptx.h"
#include "support/CodeGenerator.h"
#include "support/Files.h"

#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/TargetSelect.h>

namespace ompspirv {
namespace {

constexpr StringLiteral cards = "NVIDIA cards";

void limitRegisters(const NativeKernel &kernel) {
  if (!kernel.mostThreads)
    return;
  kernel.function->addFnAttr("nvvm.maxntid", std::to_string(*kernel.mostThreads));
  // The driver's assembler takes this for granted, and `ptxas` does not.
  kernel.function->addFnAttr("nvvm.minctasm", "1");
}

void linkLibdevice(Module &module) {
  if (!callsAnyStartingWith(module, "__nv_"))
    return;
  linkMathsLibrary(module, findDependency(settings::libdevice, builtInPath(OMP_SPIRV_LIBDEVICE),
                                          cards, "CUDA's libdevice.10.bc"));
  module.addModuleFlag(Module::Override, "nvvm-reflect-prec-sqrt", 1U);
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
  const std::string libdevice =
      settings::libdevice.text().value_or(builtInPath(OMP_SPIRV_LIBDEVICE));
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
  const std::unique_ptr<Module> module = readBack(spirv, *machine, cards, context);
  lowerBuiltinsToNvvm(*module);
  pairSinAndCos(*module);
  const NativeKernel kernel = makeKernel(*module, CallingConv::PTX_Kernel);
  limitRegisters(kernel);
  linkLibdevice(*module);
  chooseUnrolling(*module);
  optimise(*kernel.function, *machine);
  widenMasks(*module);
  guardSkippedExits(*module);
  return spellOutNarrowStores(generateCode(*machine, *module, CodeGenFileType::AssemblyFile));
}

} // namespace ompspirv
