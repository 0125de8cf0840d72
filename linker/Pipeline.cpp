#include "Pipeline.h"

#include "checks/Checks.h"
#include "frontend/FrontEnds.h"
#include "ir/Contracts.h"
#include "ir/KernelFacts.h"
#include "spirv/Legalise.h"

#include <llvm/IR/Verifier.h>

namespace ompspirv {
namespace {

constexpr auto beforeAdapters = std::to_array<Pass<Program>>({
    {"mark-accesses", markAccesses},
    {"record-origins", recordOrigins},
    {"lower-empty-assembly", lowerEmptyAssembly},
});

/// After the adapters.
constexpr auto programStage = std::to_array<Pass<Program>>({
    {"collect-kernels", collectKernels},
    {"insert-checks", insertChecks},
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

constexpr auto kernelStage = std::to_array<Pass<Unit>>({
    {"lower-dynamic-allocas", lowerDynamicAllocas},
    {"lower-recursion", lowerRecursion},
    {"bind-thread-locals", bindThreadLocals},
    {"inline-waits", inlineWaits},
    {"optimise-fork-join", optimiseForkJoin},
    {"pass-shared-by-value", passSharedByValue},
    {"trace-checks", traceChecks},
    {"doubt-parallel-loops", doubtParallelLoops},
    {"refuse-unsupported", refuseUnsupported},
    {"yield-in-spin-loops", yieldInSpinLoops},
    {"allow-early-leavers", allowEarlyLeavers},
    {"find-active-lanes", findActiveLanes},
    {"lower-stops", lowerStops},
    {"settle-waits", settleWaits},
    {"choose-team-size", chooseTeamSize},
    {"reuse-uniform-loads", reuseUniformLoads},
    {"align-locals", alignLocals},
    {"plan-regions", planRegions},
    {"prepare-teams", prepareTeams},
    {"cache-sections", cacheSections},
    {"place-memory", placeMemory},
    {"order-collapsed-loops", orderCollapsedLoops},
    {"mark-independent-loops", markIndependentLoops},
    {"keep-threads-in-step", keepThreadsInStep},
    {"cover-loop", coverLoop},
    // From here on the kernel is what a work-item runs.
    {"lower-forks", lowerForks},
    {"copy-for-usual-lanes", copyForUsualLanes},
    {"loop-over-teams", loopOverTeams},
    {"optimise-kernel", optimiseKernel},
    {"finish-checks", finishChecks},
    {"expand-memory-intrinsics", expandMemoryIntrinsics},
    {"split-flat-loops", splitFlatLoops},
    {"guess-unit-strides", guessUnitStrides},
    {"vectorise", vectorise},
    {"expand-powers", expandPowers},
    {"supply-maths", supplyMaths},
    {"approximate-maths", approximateMaths},
    {"mark-invariant-loads", markInvariantLoads},
    {"resolve-launch", resolveLaunch},
});

/// No optimiser runs after the first of these: it would bring back what they remove.
constexpr auto spirvStage = std::to_array<Pass<Unit>>({
    {"choose-atomic-width", chooseAtomicWidth},
    {"lower-sub-groups", lowerSubGroups},
    {"read-clock", readClock},
    {"expand-wide-operations", expandWideOperations},
    {"expand-atomics", expandAtomics},
    {"expand-intrinsics", expandIntrinsics},
    {"emulate-halves", emulateHalves},
    {"split-aggregates", splitAggregates},
    {"assign-address-spaces", assignAddressSpaces},
    {"lower-generic-pointers", lowerGenericPointers},
    {"split-integers", splitIntegers},
    {"call-atomic-builtins", callAtomicBuiltins},
    {"tidy-for-drivers", tidyForDrivers},
});

/// Making a unit is no pass, but contracts name it like one.
constexpr StringLiteral extraction = "extract-kernel";

/// A name that is no pass's comes last.
size_t positionOf(StringRef pass) {
  static const StringMap<size_t> positions = [] {
    StringMap<size_t> map;
    for (const auto [position, name] : enumerate(passNames()))
      map[name] = position;
    map[extraction] = map[kernelStage.front().name];
    return map;
  }();
  const auto found = positions.find(pass);
  return found != positions.end() ? found->second : SIZE_MAX;
}

void print(Program &program, StringRef pass) {
  for (const KernelSource &kernel : program.kernels)
    writeKernelFacts(kernel, *kernel.entry);
  outs() << "; program after " << pass << '\n' << *program.module;
}

void print(Unit &unit, StringRef pass) {
  writeKernelFacts(unit.source, *unit.entry);
  outs() << (unit.isGpu() ? "; gpu after " : "; cpu after ") << pass << '\n' << *unit.module;
}

template <class Subject>
void runStage(ArrayRef<Pass<Subject>> passes, Subject &subject, const LinkOptions &options) {
  for (const Pass<Subject> &pass : passes) {
    pass.run(subject);
    const bool prints =
        is_contained(options.printAfter, pass.name) || is_contained(options.printAfter, "all");
    if (prints) {
      print(subject, pass.name);
      outs().flush();
    }
    const auto hasRun = [&](StringRef other) { return positionOf(other) <= positionOf(pass.name); };
    if (prints || options.verifiesEach)
      verify(*subject.module, hasRun, pass.name);
    else if (&pass == &passes.back())
      checkContracts(*subject.module, hasRun, pass.name);
  }
}

} // namespace

ArrayRef<Pass<Program>> programPasses() {
  static const SmallVector<Pass<Program>, 0> passes = [] {
    SmallVector<Pass<Program>, 0> all(beforeAdapters.begin(), beforeAdapters.end());
    for (const FrontEnd *frontEnd : frontEnds)
      append_range(all, frontEnd->passes);
    append_range(all, programStage);
    return all;
  }();
  return passes;
}

ArrayRef<Pass<Unit>> kernelPasses() { return kernelStage; }
ArrayRef<Pass<Unit>> spirvPasses() { return spirvStage; }

std::vector<StringRef> passNames() {
  std::vector<StringRef> names;
  for (const Pass<Program> &pass : programPasses())
    names.push_back(pass.name);
  for (const Pass<Unit> &pass : llvm::concat<const Pass<Unit>>(kernelStage, spirvStage))
    names.push_back(pass.name);
  return names;
}

void verify(Module &module, function_ref<bool(StringRef)> hasRun, StringRef latest) {
  if (verifyModule(module, &errs()))
    throw Error("internal error: ", latest.str(), " left invalid IR");
  checkContracts(module, hasRun, latest);
}

void lowerProgram(Program &program, const LinkOptions &options) {
  runStage(programPasses(), program, options);
  markPlaceDependence(*program.module);
}

void lowerKernel(Unit &unit, const LinkOptions &options) {
  runStage(kernelPasses(), unit, options);
}

void legaliseKernel(Unit &unit, const LinkOptions &options) {
  runStage(spirvPasses(), unit, options);
}

} // namespace ompspirv
