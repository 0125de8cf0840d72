// The device linker: clang's unoptimised device bitcode in, one image out. Clang runs it under the
// name of the Khronos linker, and -Xoffload-linker-spirv64 passes it options.
#include "Workers.h"
#include "support/Files.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Threading.h>

namespace ompspirv {
namespace {

struct Arguments {
  cl::OptionCategory category{"Options"};
  cl::list<std::string> inputs{cl::Positional, cl::OneOrMore, cl::desc("BITCODE..."),
                               cl::cat(category)};
  cl::opt<std::string> output{"o", cl::Required, cl::desc("The image to write"), cl::cat(category)};
  cl::list<std::string> aot{"aot", cl::CommaSeparated, cl::value_desc("sm_90|pvc|..."),
                            cl::desc("Also compile for these GPUs now"), cl::cat(category)};
  cl::opt<std::string> dump{"dump-spirv", cl::value_desc("folder"),
                            cl::desc("Write each module there as a .spv file"), cl::cat(category)};
  cl::opt<bool> report{"report",
                       cl::desc("Say how each kernel runs, and whether it was vectorised"),
                       cl::cat(category)};
  cl::opt<unsigned> jobs{"jobs", cl::desc("Processes that compile kernels; by default one a core"),
                         cl::cat(category)};
  cl::opt<bool> verifyEach{"verify-each-pass", cl::desc("Verify the IR after every pass"),
                           cl::cat(category)};
  cl::list<std::string> printAfter{"print-ir-after", cl::CommaSeparated, cl::value_desc("pass|all"),
                                   cl::desc("Print the IR after these passes"), cl::cat(category)};
};

/// LLVM would warn about each `simd` loop that stays scalar, which --report is for.
void printErrors(const DiagnosticInfo *info, void * /*context*/) {
  if (info->getSeverity() != DS_Error)
    return;
  DiagnosticPrinterRawOStream printer(errs() << "omp-spirv: error: ");
  info->print(printer);
  errs() << '\n';
}

void link(const Arguments &arguments, StringRef executable) {
  const LinkOptions options{{arguments.aot.begin(), arguments.aot.end()},
                            arguments.dump,
                            {arguments.printAfter.begin(), arguments.printAfter.end()},
                            arguments.report,
                            arguments.verifyEach};
  for (const std::string &name : options.printAfter)
    if (!isPassName(name))
      throw Error("there is no pass named '", name, "'");
  if (!options.dumpFolder.empty())
    if (const std::error_code error = sys::fs::create_directories(options.dumpFolder))
      throw Error("cannot make ", options.dumpFolder, ": ", error.message());

  LLVMContext context;
  context.setDiscardValueNames(options.printAfter.empty());
  context.setDiagnosticHandlerCallBack(printErrors, nullptr, /*RespectFilters=*/true);
  Program program{.module = readInputs(arguments.inputs, context),
                  .runtimePath = sys::path::parent_path(executable).str() +
                                 "/../../" OMP_SPIRV_LIB_DIR "/deviceRTL.bc"};
  lowerProgram(program, options);
  const unsigned workers =
      options.printAfter.empty() ? hardware_concurrency(arguments.jobs).compute_thread_count() : 1;
  writeFile(arguments.output, buildImage(program, options, workers));
}

} // namespace
} // namespace ompspirv

int main(int argc, char **argv) {
  const llvm::InitLLVM llvm(argc, argv);
  llvm::setBugReportMsg(
      "omp-spirv: the device linker crashed; please report it with the source file\n");
  ompspirv::Arguments arguments;
  llvm::cl::HideUnrelatedOptions(arguments.category);
  llvm::cl::ParseCommandLineOptions(argc, argv, "omp-spirv's device linker\n");
  try {
    ompspirv::link(arguments, llvm::sys::fs::getMainExecutable(argv[0], nullptr));
    return 0;
  } catch (const std::exception &error) {
    llvm::errs() << "omp-spirv: error: " << error.what() << '\n';
    return 1;
  }
}
