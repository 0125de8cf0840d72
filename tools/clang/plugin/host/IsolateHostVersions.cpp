// A target region that runs on the host starts with a team of one thread. Clang simply calls it, so
// inside a parallel region its worksharing loops and barriers would bind to the caller's team. This
// has the host runtime open a team of one round the call.
#include "host/HostPasses.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Regex.h>

namespace ompspirv {
namespace {

using namespace llvm;

bool mayUseCallersTeam(Function &region) {
  bool calls = false;
  for (Instruction &instruction : instructions(region))
    if (const auto *call = dyn_cast<CallBase>(&instruction); call && !isa<IntrinsicInst>(call)) {
      if (call->getCalledOperand()->getName() == "__kmpc_fork_teams")
        return false;
      calls = true;
    }
  return calls;
}

/// With `-g` a region is a pair of functions, of which the outer one only passes its arguments on.
Function &bodyOf(Function &region) {
  Function *inner = region.getParent()->getFunction((region.getName() + "_debug__").str());
  return inner != nullptr ? *inner : region;
}

void surround(CallInst &call) {
  IRBuilder<> builder(&call);
  Module &module = *call.getModule();
  builder.CreateCall(
      module.getOrInsertFunction("__tgt_spirv_enter_host_region", builder.getVoidTy()));
  builder.SetInsertPoint(call.getNextNode());
  builder.CreateCall(
      module.getOrInsertFunction("__tgt_spirv_leave_host_region", builder.getVoidTy()));
  // LLVM takes a thread's number for constant throughout a function.
  call.getCalledFunction()->removeFnAttr(Attribute::AlwaysInline);
  call.setIsNoInline();
}

} // namespace

void isolateHostVersions(Module &module) {
  const Regex regionName("^__omp_offloading_.*_l[0-9]+(_[0-9]+)?$");
  for (Function &region : module)
    if (regionName.match(region.getName()) && mayUseCallersTeam(bodyOf(region)))
      for (User *user : to_vector(region.users()))
        if (auto *call = dyn_cast<CallInst>(user))
          surround(*call);
}

} // namespace ompspirv
