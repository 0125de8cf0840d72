// The plugin runs this at a kernel's first launch on an NVIDIA card, since it must not load LLVM
// into the user's process.
#include "native/nvptx/Nvptx.h"
#include "support/Files.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/InitLLVM.h>

int main(int argc, char **argv) {
  using namespace llvm;
  const InitLLVM llvm(argc, argv);
  cl::OptionCategory category("Options");
  cl::opt<std::string> input(cl::Positional, cl::Required, cl::desc("MODULE.spv"),
                             cl::cat(category));
  cl::opt<std::string> output("o", cl::Required, cl::desc("The PTX to write"), cl::cat(category));
  cl::opt<std::string> architecture("arch", cl::Required, cl::desc("Such as sm_90"),
                                    cl::cat(category));
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, "Translates a kernel of omp-spirv to PTX\n");
  try {
    ompspirv::writeFile(output, ompspirv::translateToPtx(ompspirv::readFile(input), architecture));
    return 0;
  } catch (const std::exception &error) {
    errs() << "omp-spirv: error: " << error.what() << '\n';
    return 1;
  }
}
