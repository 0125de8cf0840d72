// Clang passes a region its shared variables by address. One that the region only reads can go by
// value instead, and then need not be in team memory. LLVM does that once it knows that nothing
// writes the variable during the region.
#include "kernel/Unit.h"

#include <llvm/Analysis/CaptureTracking.h>

namespace ompspirv {
namespace {

/// Each round can uncover one more level of references, as in a lambda that captures a lambda.
constexpr unsigned maxRounds = 4;

bool isUnwrittenDuring(const CallInst &fork, const Argument &parameter) {
  const auto *local =
      dyn_cast<AllocaInst>(getUnderlyingObject(fork.getArgOperand(parameter.getArgNo())));
  if (local == nullptr || PointerMayBeCaptured(local, /*ReturnCaptures=*/true, UINT_MAX))
    return false;
  return all_of(fork.args(), [&](const Use &argument) {
    SmallVector<const Value *> objects;
    if (argument->getType()->isPointerTy())
      getUnderlyingObjects(argument, objects);
    return !is_contained(objects, local) || fork.onlyReadsMemory(argument.getOperandNo());
  });
}

bool markUnwritten(Unit &unit) {
  bool found = false;
  for (CallInst *fork : unit.forks())
    for (Argument &parameter : fork->getCalledFunction()->args())
      if (parameter.getType()->isPointerTy() && !parameter.hasNoAliasAttr() &&
          all_of(callsTo(*fork->getCalledFunction()),
                 [&](const CallInst *each) { return isUnwrittenDuring(*each, parameter); })) {
        parameter.addAttr(Attribute::NoAlias);
        found = true;
      }
  return found;
}

} // namespace

void passSharedByValue(Unit &unit) {
  for (unsigned round = 0; round < maxRounds && markUnwritten(unit); ++round)
    unit.run("cgscc(promote-arguments,function(sroa<modify-cfg>,early-cse<memssa>,"
             "instcombine<no-verify-fixpoint>),function-attrs),ipsccp,deadargelim,"
             "function(simplifycfg)");
  forgetInferredAttributes(*unit.module);
}

} // namespace ompspirv
