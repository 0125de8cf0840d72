// Which of LLVM's passes run on a kernel, and when.
#include "kernel/Unit.h"

namespace ompspirv {

/// A thread can be suspended only in the function of its region, and only the serial part's own
/// function can fork. So whatever waits or forks is inlined into those.
void inlineWaits(Unit &unit) {
  FunctionSet waiting =
      directCallers(*unit.module, {primitive::barrier, primitive::yield, primitive::partWays,
                                   primitive::addToSection, primitive::activeLanes,
                                   primitive::beginAlone, primitive::endAlone});
  if (!unit.isGpu())
    waiting.insert_range(directCallers(*unit.module, warpPrimitives));
  for (Function &function : *unit.module)
    if (function.hasFnAttribute(attribute::region))
      for (CallInst *fork : callsTo(function))
        waiting.insert(fork->getFunction());
  const auto isRoot = [&unit](const Function &function) { return unit.isRoot(function); };
  for (Function *function : withCallers(waiting, isRoot))
    if (!isRoot(*function))
      forceInlining(*function);
  unit.run("always-inline,globaldce");
}

void optimiseForkJoin(Unit &unit) {
  // Signed division of a thread's number then becomes shifts and masks, which suit a gang.
  if (Function *number = unit.module->getFunction(primitive::threadNumber); number && !unit.isGpu())
    number->addRangeRetAttr(ConstantRange(APInt(32, 0), APInt(32, maxTeamThreads)));
  // The costly passes run only on what is left after inlining.
  unit.run("cgscc(inline,function-attrs,function(sroa<modify-cfg>,early-cse<memssa>,simplifycfg,"
           "instcombine<no-verify-fixpoint>)),globaldce,ipsccp,deadargelim,"
           "cgscc(function-attrs,function(simplify,lower-constant-intrinsics)),globaldce");
  forgetInferredAttributes(*unit.module);
  // A gang's vectors hold lanes, and cannot hold vectors.
  if (!unit.isGpu())
    splitUserVectors(unit);
}

void optimiseKernel(Unit &unit) {
  forgetInferredAttributes(*unit.module);
  // Mapped arrays rarely overlap, but only a test at run time can show it.
  unit.run("function(loop(loop-versioning-licm),loop-mssa(licm))");
  // In the GPU shape little has changed since the last time, and the driver optimises again.
  unit.run(unit.isGpu() ? "always-inline,globaldce,deadargelim,cgscc(function-attrs,function("
                          "sroa<modify-cfg>,early-cse<memssa>,simplifycfg,"
                          "instcombine<no-verify-fixpoint>,simplifycfg,adce))"
                        : "always-inline,globaldce,deadargelim,cgscc(function-attrs,function("
                          "simplify,sink))");
}

} // namespace ompspirv
