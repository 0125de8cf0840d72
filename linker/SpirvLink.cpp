// The device linker: clang's unoptimised device bitcode in, one image out. Clang runs it under the
// name of the Khronos linker, and -Xoffload-linker-spirv64 passes it options.
#include "RunAlone.h"
#include "Workers.h"
#include "debug/DebugImage.h"
#include "frontend/FrontEnds.h"
#include "native/Targets.h"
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
  cl::list<std::string> inputs{cl::Positional, cl::desc("BITCODE..."), cl::cat(category)};
  cl::opt<std::string> output{"o", cl::desc("The image to write"), cl::cat(category)};
  cl::list<std::string> aot{"aot", cl::CommaSeparated, cl::value_desc("sm_90|pvc|..."),
                            cl::desc("Also compile for these GPUs now"), cl::cat(category)};
  cl::opt<std::string> dump{"dump-spirv", cl::value_desc("folder"),
                            cl::desc("Write each module there as a .spv file"), cl::cat(category)};
  cl::opt<bool> report{"report",
                       cl::desc("Say how each region runs, and why nothing faster applied"),
                       cl::cat(category)};
  cl::opt<bool> sanitize{"sanitize", cl::desc("Check each access, as -fsanitize=address asks"),
                         cl::cat(category)};
  cl::opt<unsigned> jobs{"jobs", cl::desc("Processes that compile kernels; by default one a core"),
                         cl::cat(category)};
  cl::opt<bool> verifyEach{"verify-each-pass", cl::desc("Verify the IR after every pass"),
                           cl::cat(category)};
  cl::opt<bool> alwaysGangs{"always-gangs",
                            cl::desc("Run threads in a CPU's vectors even where that is slower"),
                            cl::cat(category)};
  cl::list<std::string> printAfter{"print-ir-after", cl::CommaSeparated, cl::value_desc("pass|all"),
                                   cl::desc("Print the IR after these passes"), cl::cat(category)};
  cl::list<std::string> runPass{"run-pass", cl::CommaSeparated, cl::value_desc("pass|none"),
                                cl::desc("Run only these passes, and print the IR"),
                                cl::cat(category)};
  cl::opt<Shape> shape{
      "shape", cl::desc("For --run-pass: the IR is one kernel in this shape"),
      cl::values(clEnumValN(Shape::Cpu, "cpu", ""), clEnumValN(Shape::Gpu, "gpu", "")),
      cl::cat(category)};
  cl::opt<bool> listPasses{"list-passes", cl::desc("Print the passes' names in order"),
                           cl::cat(category)};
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
  const std::vector<std::string> passesToRun(arguments.runPass.begin(), arguments.runPass.end());
  const LinkOptions options{{arguments.aot.begin(), arguments.aot.end()},
                            arguments.dump,
                            {arguments.printAfter.begin(), arguments.printAfter.end()},
                            arguments.report,
                            arguments.verifyEach};
  if (arguments.inputs.empty() || (arguments.output.empty() && arguments.runPass.empty()))
    throw Error("give the bitcode to link, and -o with the image to write");
  for (const std::string &architecture : options.architectures)
    findNativeTarget(architecture);
  for (const std::string &name : llvm::concat<const std::string>(options.printAfter, passesToRun))
    if (name != "all" && name != "none" && !is_contained(passNames(), name))
      throw Error("there is no pass named '", name, "'");
  if (!options.dumpFolder.empty())
    if (const std::error_code error = sys::fs::create_directories(options.dumpFolder))
      throw Error("cannot make ", options.dumpFolder, ": ", error.message());

  LLVMContext context;
  context.setDiscardValueNames(options.printAfter.empty() && passesToRun.empty() &&
                               !arguments.sanitize);
  context.setDiagnosticHandlerCallBack(printErrors, nullptr, /*RespectFilters=*/true);
  Program program{.module = readInputs(arguments.inputs, context),
                  .libraryFolder =
                      sys::path::parent_path(executable).str() + "/../../" OMP_SPIRV_LIB_DIR,
                  .alwaysGangs = arguments.alwaysGangs,
                  .isSanitized = arguments.sanitize};
  if (!passesToRun.empty())
    return runAlone(program, passesToRun,
                    arguments.shape.getNumOccurrences() != 0 ? std::optional<Shape>(arguments.shape)
                                                             : std::nullopt);
  const unsigned workers =
      options.printAfter.empty() ? hardware_concurrency(arguments.jobs).compute_thread_count() : 1;
  DebugImage forDebuggers(program, options, workers);
  lowerProgram(program, options);
  writeFile(arguments.output, forDebuggers.addTo(buildImage(program, options, workers)));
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
    if (arguments.listPasses)
      llvm::outs() << llvm::join(ompspirv::passNames(), "\n") << '\n';
    else
      ompspirv::link(arguments, llvm::sys::fs::getMainExecutable(argv[0], nullptr));
    return 0;
  } catch (const std::exception &error) {
    llvm::errs() << "omp-spirv: error: " << error.what() << '\n';
    return 1;
  }
}
