#include "support/CodeGenerator.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/CommandLine.h>

namespace ompspirv {
namespace {

/// Never frees a machine function. The SPIR-V back end keeps label ids in a static table, keyed by
/// the function's address, so a new function at a freed address would get the old one's ids.
/// Workers.cpp bounds the leak by compiling in short-lived processes.
class KeepingPassManager final : public legacy::PassManager {
public:
  void add(Pass *pass) override {
    if (pass->getPassName() == "Free MachineFunction")
      delete pass;
    else
      legacy::PassManager::add(pass);
  }
};

} // namespace

void setLlvmOption(StringRef name, StringRef value) {
  cl::Option *option = cl::getRegisteredOptions().lookup(name);
  if (option->getNumOccurrences() == 0)
    option->addOccurrence(0, name, value);
}

std::unique_ptr<TargetMachine> createMachine(const Triple &triple, StringRef processor,
                                             CodeGenOptLevel level,
                                             std::optional<Reloc::Model> relocations) {
  std::string problem;
  const Target *target = TargetRegistry::lookupTarget(triple, problem);
  if (target == nullptr)
    throw Error(problem);
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Strict;
  return std::unique_ptr<TargetMachine>(
      target->createTargetMachine(triple, processor, "", options, relocations, {}, level));
}

std::string generateCode(TargetMachine &machine, Module &module, CodeGenFileType kind) {
  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  if (verifyModule(module, &stream))
    throw Error("internal error: the IR is not valid: ", bytes.c_str());
  const bool isSpirv = machine.getTargetTriple().isSPIRV();
  std::unique_ptr<legacy::PassManager> passes =
      isSpirv ? std::make_unique<KeepingPassManager>() : std::make_unique<legacy::PassManager>();
  if (machine.addPassesToEmitFile(*passes, stream, nullptr, kind))
    throw Error("this LLVM cannot generate code for ", machine.getTargetTriple().str());
  passes->run(module);
  if (isSpirv)
    BuryPointer(std::move(passes));
  return std::string(bytes);
}

} // namespace ompspirv
