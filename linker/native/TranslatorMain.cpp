#include "native/TranslatorMain.h"

#include "support/Files.h"

#include <llvm/Support/InitLLVM.h>

namespace ompspirv {

cl::OptionCategory &translatorOptions() {
  static cl::OptionCategory category("Options");
  return category;
}

int runTranslator(int argc, char **argv, StringRef overview,
                  function_ref<std::string(StringRef spirv, StringRef architecture)> translate) {
  const InitLLVM llvm(argc, argv);
  const cl::cat shown(translatorOptions());
  cl::opt<std::string> input(cl::Positional, cl::Required, cl::desc("MODULE.spv"), shown);
  cl::opt<std::string> output("o", cl::Required, cl::desc("The file to write"), shown);
  cl::opt<std::string> architecture("arch", cl::Required, cl::desc("The card's, as for --aot"),
                                    shown);
  cl::HideUnrelatedOptions(translatorOptions());
  cl::ParseCommandLineOptions(argc, argv, overview);
  try {
    writeFile(output, translate(readFile(input), architecture));
    return 0;
  } catch (const std::exception &error) {
    errs() << "omp-spirv: error: " << error.what() << '\n';
    return 1;
  }
}

} // namespace ompspirv
