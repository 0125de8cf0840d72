#include "host/Observers.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace ompspirv {
namespace {

using namespace llvm;

/// What surrounds a directive, and asks only about the calling thread or the directive's own items.
bool isQuietRuntimeCall(StringRef name) {
  return is_contained({"__kmpc_global_thread_num", "__tgt_spirv_add_item", "__tgt_spirv_copy_early",
                       "__tgt_spirv_device_number", "omp_get_default_device",
                       "omp_get_initial_device", "omp_get_num_devices", "omp_get_thread_num"},
                      name);
}

bool isQuietIntrinsic(const IntrinsicInst &call) {
  return call.isAssumeLikeIntrinsic() ? call.getIntrinsicID() != Intrinsic::sideeffect
                                      : call.getIntrinsicID() == Intrinsic::stacksave ||
                                            call.getIntrinsicID() == Intrinsic::stackrestore ||
                                            call.getIntrinsicID() == Intrinsic::threadlocal_address;
}

} // namespace

bool Observers::includes(const Instruction &instruction) {
  if (instruction.isAtomic() || instruction.isVolatile())
    return true;
  if (instruction.isTerminator())
    return !isa<BranchInst, SwitchInst, ReturnInst, UnreachableInst>(instruction);
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call != nullptr && !isQuiet(*call);
}

bool Observers::isQuiet(const CallInst &call) {
  const Function *callee = call.getCalledFunction();
  if (callee == nullptr || call.isMustTailCall())
    return false;
  if (canSeeInto(*callee)) {
    // A function that calls itself finds "no" here.
    if (const auto [known, isNew] = hasQuietBody.try_emplace(callee, false); !isNew)
      return known->second;
    const bool quiet =
        none_of(instructions(*callee), [&](const Instruction &each) { return includes(each); });
    return hasQuietBody[callee] = quiet;
  }
  const auto *intrinsic = dyn_cast<IntrinsicInst>(&call);
  if (intrinsic != nullptr ? isQuietIntrinsic(*intrinsic) : isQuietRuntimeCall(callee->getName()))
    return true;

  // A program's own claims do not count: it may well call its clock `pure`. Nor do a processor's
  // own instructions, among which are counters and fences.
  LibFunc known{};
  if (intrinsic != nullptr ? callee->isTargetIntrinsic()
                           : !TargetLibraryInfo(library).getLibFunc(*callee, known))
    return false;
  return call.doesNotThrow() && call.willReturn() &&
         call.getMemoryEffects()
             .getWithoutLoc(IRMemLocation::ArgMem)
             .getWithoutLoc(IRMemLocation::ErrnoMem)
             .doesNotAccessMemory();
}

} // namespace ompspirv
