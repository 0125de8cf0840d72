#include "Pipeline.h"

#include "native/Native.h"
#include "spirv/Legalise.h"
#include "support/Files.h"

#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace ompspirv {
namespace {

template <class Subject>
struct Pass {
  StringLiteral name;
  void (*run)(Subject &);
};

constexpr auto programPasses = std::to_array<Pass<Program>>({
    {"record-origins", recordOrigins},
    {"repair-clang-output", repairClangOutput},
    {"lower-empty-assembly", lowerEmptyAssembly},
    {"describe-kernels", describeKernels},
    // These match the forms that clang writes, so nothing is optimised before them.
    {"lower-shared-locals", lowerSharedLocals},
    {"lower-conditional-lastprivate", lowerConditionalLastprivate},
    {"lower-loops", lowerLoops},
    {"find-anonymous-regions", findAnonymousRegions},
    {"find-collapsed-loops", findCollapsedLoops},
    {"lower-reductions", lowerReductions},
    {"find-reduction-results", findReductionResults},
    {"lower-tasks", lowerTasks},
    {"lower-parallel", lowerParallel},
    {"simplify-prints", simplifyPrints},
    {"lower-variadics", lowerVariadics},
    {"lower-constructors", lowerConstructors},
    {"fold-long-double", foldLongDouble},
    {"lower-long-double", lowerLongDouble},
    {"call-runtime-for-intrinsics", callRuntimeForIntrinsics},
    {"link-runtime", linkRuntime},
    {"map-maths", mapMaths},
    {"simplify-program", simplifyProgram},
    {"lower-indirect-calls", lowerIndirectCalls},
    {"lay-out-globals", layOutGlobals},
});

constexpr auto kernelPasses = std::to_array<Pass<Unit>>({
    {"lower-dynamic-allocas", lowerDynamicAllocas},
    {"lower-recursion", lowerRecursion},
    {"bind-thread-locals", bindThreadLocals},
    {"inline-waits", inlineWaits},
    {"optimise-fork-join", optimiseForkJoin},
    {"pass-shared-by-value", passSharedByValue},
    {"doubt-parallel-loops", doubtParallelLoops},
    {"refuse-unsupported", refuseUnsupported},
    {"yield-in-spin-loops", yieldInSpinLoops},
    {"lower-stops", lowerStops},
    {"choose-team-size", chooseTeamSize},
    {"reuse-uniform-loads", reuseUniformLoads},
    {"align-locals", alignLocals},
    {"place-memory", placeMemory},
    {"order-collapsed-loops", orderCollapsedLoops},
    {"mark-independent-loops", markIndependentLoops},
    // From here on the kernel is what a work-item runs.
    {"lower-forks", lowerForks},
    {"loop-over-teams", loopOverTeams},
    {"optimise-kernel", optimiseKernel},
    {"expand-memory-intrinsics", expandMemoryIntrinsics},
    {"vectorise", vectorise},
    {"resolve-launch", resolveLaunch},
});

/// No optimiser runs between these: it would bring back what they remove.
constexpr auto spirvPasses = std::to_array<Pass<Unit>>({
    {"read-clock", readClock},
    {"expand-wide-operations", expandWideOperations},
    {"expand-atomics", expandAtomics},
    {"expand-intrinsics", expandIntrinsics},
    {"split-aggregates", splitAggregates},
    {"assign-address-spaces", assignAddressSpaces},
    {"split-integers", splitIntegers},
    {"call-atomic-builtins", callAtomicBuiltins},
    {"tidy-for-drivers", tidyForDrivers},
});

template <class Subject, size_t Count>
void runAll(const std::array<Pass<Subject>, Count> &passes, Subject &subject, StringRef label,
            const LinkOptions &options) {
  for (const Pass<Subject> &pass : passes) {
    pass.run(subject);
    const bool prints =
        is_contained(options.printAfter, pass.name) || is_contained(options.printAfter, "all");
    if (prints) {
      outs() << "; " << label << " after " << pass.name << '\n' << *subject.module;
      outs().flush();
    }
    if ((prints || options.verifiesEach) && verifyModule(*subject.module, &errs()))
      throw Error("internal error: ", pass.name.str(), " left invalid IR");
  }
}

StringRef nameOf(Shape shape) { return shape == Shape::Gpu ? "gpu" : "cpu"; }

void report(const Unit &unit) {
  const Variant &variant = unit.variant;
  errs() << concat("omp-spirv: ", unit.source.description.location, ": ",
                   nameOf(variant.shape).str(), " shape: ", unit.mode, "; team memory ",
                   variant.localBytes + variant.teamAreaBytes, " bytes",
                   unit.vectorisation.empty() ? "" : "; ", unit.vectorisation, '\n');
}

/// The extensions that would serve a kernel. It gets a variant for each choice among them.
struct Wishes {
  bool floatAtomics;
  bool clock;
};

Variant emitVariant(Unit &unit, Wishes wishes, const LinkOptions &options, ImageWriter &image) {
  const bool isFallback = unit.hasNativeFloatAtomics != wishes.floatAtomics;
  runAll(spirvPasses, unit, nameOf(unit.variant.shape), options);
  const std::string spirv = emitSpirv(*unit.module);
  Variant variant = unit.variant;
  variant.spirv = image.add(spirv);
  if (!options.dumpFolder.empty())
    writeFile(concat(options.dumpFolder, '/',
                     StringRef(unit.source.description.name).take_front(200).str(), '.',
                     nameOf(variant.shape).str(), unit.hasClock ? ".clock" : "",
                     isFallback ? ".fallback" : "", ".spv"),
              spirv);
  validateSpirv(spirv);
  for (const std::string &architecture : options.architectures) {
    const bool isNvidia = architecture.starts_with("sm_");
    // Every NVIDIA card adds floats atomically, and no Intel compiler is sure to.
    if (!unit.isGpu() || (isNvidia ? isFallback : unit.hasNativeFloatAtomics))
      continue;
    // Only Intel's GPUs need the clock.
    if (unit.hasClock != (wishes.clock && !isNvidia))
      continue;
    if (isNvidia) {
      const std::string ptx = translateToPtx(spirv, architecture);
      variant.native.push_back({architecture, image.add(ptx)});
      if (const auto cubin = assemblePtx(ptx, architecture))
        variant.native.push_back({architecture + ".cubin", image.add(*cubin)});
    } else if (const auto binary = compileForIntelGpu(spirv, architecture)) {
      variant.native.push_back({architecture, image.add(*binary)});
    } else {
      errs() << concat("omp-spirv: warning: ", unit.source.description.location,
                       " uses double, which ", architecture, " lacks\n");
    }
  }
  return variant;
}

} // namespace

bool isPassName(StringRef name) {
  const auto matches = [name](const auto &pass) { return pass.name == name; };
  return name == "all" || any_of(programPasses, matches) || any_of(kernelPasses, matches) ||
         any_of(spirvPasses, matches);
}

void lowerProgram(Program &program, const LinkOptions &options) {
  runAll(programPasses, program, "program", options);
  markPlaceDependence(*program.module);
}

std::vector<Variant> compileKernel(const Program &program, const KernelSource &source, Shape shape,
                                   const LinkOptions &options, ImageWriter &image) {
  Unit unit(program, source, shape);
  runAll(kernelPasses, unit, nameOf(shape), options);
  if (options.reports)
    report(unit);

  const Wishes wishes{unit.isGpu() && addsFloatsAtomically(unit),
                      unit.isGpu() && countsCycles(unit)};
  std::vector<Variant> variants;
  for (const bool hasClock : {true, false})
    for (const bool hasFloatAtomics : {true, false}) {
      if ((hasClock && !wishes.clock) || (hasFloatAtomics && !wishes.floatAtomics))
        continue;
      // Emitting uses the module up.
      std::unique_ptr<Module> spare =
          hasClock || hasFloatAtomics ? CloneModule(*unit.module) : nullptr;
      unit.hasClock = hasClock;
      unit.hasNativeFloatAtomics = hasFloatAtomics;
      variants.push_back(emitVariant(unit, wishes, options, image));
      if (spare)
        unit.adopt(std::move(spare));
    }
  return variants;
}

} // namespace ompspirv
