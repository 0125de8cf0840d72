#include "support/CodeGenerator.h"

#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>

namespace ompspirv {

void setLlvmOption(StringRef name, StringRef value) {
  cl::Option *option = cl::getRegisteredOptions().lookup(name);
  if (option->getNumOccurrences() == 0)
    option->addOccurrence(0, name, value);
}

std::unique_ptr<TargetMachine> createMachine(const Triple &triple, StringRef processor,
                                             CodeGenOptLevel level) {
  std::string problem;
  const Target *target = TargetRegistry::lookupTarget(triple, problem);
  if (target == nullptr)
    throw Error(problem);
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Strict;
  return std::unique_ptr<TargetMachine>(
      target->createTargetMachine(triple, processor, "", options, {}, {}, level));
}

std::string generateCode(TargetMachine &machine, Module &module, CodeGenFileType kind,
                         legacy::PassManager &passes) {
  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  if (verifyModule(module, &stream))
    throw Error("internal error: the IR is not valid: ", bytes.c_str());
  if (machine.addPassesToEmitFile(passes, stream, nullptr, kind))
    throw Error("this LLVM cannot generate code for ", machine.getTargetTriple().str());
  passes.run(module);
  return std::string(bytes);
}

} // namespace ompspirv
