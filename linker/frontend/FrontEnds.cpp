#include "frontend/FrontEnds.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

namespace ompspirv {

std::string readableName(StringRef symbol) {
  for (const FrontEnd *frontEnd : frontEnds)
    if (std::optional<std::string> description = frontEnd->describe(symbol))
      return *description;
  return demangle(symbol);
}

std::string baseName(StringRef symbol) {
  std::string name = symbol.str();
  if (ItaniumPartialDemangler demangler; !demangler.partialDemangle(name.c_str()))
    if (const std::unique_ptr<char, decltype(&std::free)> base{
            demangler.getFunctionBaseName(nullptr, nullptr), std::free})
      return base.get();
  return name;
}

std::unique_ptr<Module> readInputs(ArrayRef<std::string> paths, LLVMContext &context) {
  auto program = std::make_unique<Module>("program", context);
  Linker linker(*program);
  for (const std::string &path : paths) {
    SMDiagnostic problem;
    std::unique_ptr<Module> input = getLazyIRFileModule(path, problem, context);
    if (!input)
      throw Error(path, " is not device bitcode for spirv64: ", problem.getMessage().str(),
                  "; compile it with omp-spirv's clang");
    if (input->getTargetTriple().getArch() != Triple::spirv64)
      throw Error(path, " is not device bitcode for spirv64; compile it with omp-spirv's clang");
    for (const FrontEnd *frontEnd : frontEnds)
      if (llvm::Error error = frontEnd->readBodies(*input))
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
