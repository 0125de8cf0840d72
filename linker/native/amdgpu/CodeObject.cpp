// The steps from SPIR-V to a *code object*: the shared library of one kernel that AMD's driver
// loads.
#include "common/BuiltInPath.h"
#include "native/Retarget.h"
#include "native/Targets.h"
#include "native/amdgpu/Amdgpu.h"
#include "support/CodeGenerator.h"
#include "support/Files.h"

#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/TargetParser.h>

namespace ompspirv {
namespace {

constexpr StringLiteral cards = "AMD cards";

struct Architecture {
  explicit Architecture(StringRef name)
      : processor(name), reachesHostMemory(processor.consume_back(":xnack+")),
        version(AMDGPU::getIsaVersion(processor)) {}

  /// The generic ones, such as gfx9-generic, need a newer kind of code object than ROCm 6.0 loads.
  [[nodiscard]] bool isKnown() const {
    const unsigned traits = AMDGPU::getArchAttrAMDGCN(AMDGPU::parseArchAMDGCN(processor));
    return version.Major >= 9 && !processor.contains("generic") &&
           (!reachesHostMemory || (traits & AMDGPU::FEATURE_XNACK) != 0);
  }

  StringRef processor;
  bool reachesHostMemory;
  AMDGPU::IsaVersion version;
};

std::unique_ptr<TargetMachine> machineFor(const Architecture &architecture) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();
  // With nothing said of XNACK, the code runs whether it is on or off.
  return createMachine(Triple("amdgcn-amd-amdhsa"), architecture.processor,
                       CodeGenOptLevel::Aggressive);
}

/// A launch may have no larger groups than the kernel states. The smaller they are, the more
/// registers each thread may have.
void limitGroups(const NativeKernel &kernel) {
  kernel.function->addFnAttr("amdgpu-flat-work-group-size",
                             concat("1,", kernel.mostThreads.value_or(threadsThatAlwaysFit)));
  kernel.function->addFnAttr("uniform-work-group-size", "true");
}

void linkOcml(Module &module, const AMDGPU::IsaVersion &version) {
  if (!callsAnyStartingWith(module, "__ocml_"))
    return;
  linkMathsLibrary(
      module, findDependency(settings::ocml, builtInPath(OMP_SPIRV_OCML), cards, "ROCm's ocml.bc"));
  // The library leaves these for its user to define. Not every release asks for all of them.
  const std::array<std::pair<StringRef, unsigned>, 5> options{{
      {"__oclc_ISA_version", (version.Major * 1000) + (version.Minor * 100) + version.Stepping},
      {"__oclc_correctly_rounded_sqrt32", 1},
      {"__oclc_daz_opt", 0},
      {"__oclc_finite_only_opt", 0},
      {"__oclc_unsafe_math_opt", 0},
  }};
  for (const auto &[name, value] : options)
    if (GlobalVariable *option = module.getGlobalVariable(name))
      option->setInitializer(ConstantInt::get(option->getValueType(), value));
}

std::string translate(StringRef spirv, StringRef name, CodeGenFileType kind) {
  constexpr uint32_t codeObjectVersion = 500;
  const Architecture architecture(name);
  if (!architecture.isKnown())
    throw Error("unknown AMD architecture '", name.str(), "'; LLVM ", LLVM_VERSION_MAJOR,
                " must know it, and it must be gfx900 or a later one");
  const std::unique_ptr<TargetMachine> machine = machineFor(architecture);
  LLVMContext context;
  const std::unique_ptr<Module> module = readBack(spirv, *machine, cards, context);
  module->addModuleFlag(Module::Error, "amdhsa_code_object_version", codeObjectVersion);
  lowerBuiltinsToAmdgpu(*module);
  allowNativeAtomics(*module, architecture.reachesHostMemory);
  const NativeKernel kernel = makeKernel(*module, CallingConv::AMDGPU_KERNEL);
  limitGroups(kernel);
  linkOcml(*module, architecture.version);
  optimise(*kernel.function, *machine);
  return generateCode(*machine, *module, kind);
}

SmallVector<NativeBinary> compile(StringRef spirv, StringRef /*entryPoint*/,
                                  StringRef architecture) {
  return {{architecture.str(), translateToCodeObject(spirv, architecture)}};
}

} // namespace

const NativeTarget amdTarget{
    [](StringRef name) { return Architecture(name).isKnown(); },
    [](StringRef) { return Features{Feature::FloatAtomics, Feature::SubGroups}; }, compile};

std::string translateToCodeObject(StringRef spirv, StringRef architecture) {
  const TemporaryFolder folder;
  writeFile(folder.file("in.o"), translate(spirv, architecture, CodeGenFileType::ObjectFile));
  folder.run({findLld(cards), "-shared", "--no-undefined", "--threads=1", folder.file("in.o"), "-o",
              folder.file("out.so")});
  return readFile(folder.file("out.so"));
}

std::string translateToAmdAssembly(StringRef spirv, StringRef architecture) {
  return translate(spirv, architecture, CodeGenFileType::AssemblyFile);
}

} // namespace ompspirv
