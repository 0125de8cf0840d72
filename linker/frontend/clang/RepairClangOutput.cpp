// Clang 22's IR for spirv64 cannot be optimised as it is: calls and callees disagree on the calling
// convention, and pointers change address space by passing through memory. This also removes what
// differs between -O levels. Address space 0 stays, and means "any memory" until the end.
#include "frontend/clang/Clang.h"
#include "ir/Normalise.h"

#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace ompspirv {
namespace {

bool isDestructor(StringRef symbol) { return symbol.ends_with("D1Ev") || symbol.ends_with("D2Ev"); }

void repairStoredPointer(StoreInst &store) {
  const auto *variable = dyn_cast<AllocaInst>(withoutCasts(store.getPointerOperand()));
  if (variable != nullptr && variable->getAllocatedType()->isPointerTy() &&
      store.getValueOperand()->getType()->isPointerTy())
    store.setOperand(0, IRBuilder<>(&store).CreateAddrSpaceCast(store.getValueOperand(),
                                                                variable->getAllocatedType()));
}

/// For `r = x == e` in an atomic compare, clang widens true to -1 if `r` is signed.
void repairComparisonResult(Instruction &widening) {
  const auto *outcome =
      isa<SExtInst>(widening) ? dyn_cast<ExtractValueInst>(widening.getOperand(0)) : nullptr;
  if (outcome != nullptr && outcome->getType()->isIntegerTy(1) &&
      isa<AtomicCmpXchgInst>(outcome->getAggregateOperand()))
    replaceInstruction(
        &widening, IRBuilder<>(&widening).CreateZExt(widening.getOperand(0), widening.getType()));
}

/// A thread should leave a cancelled region at its next barrier, but clang's device code does not
/// check there. This adds the check, except in regions that call destructors, which an early return
/// would skip.
void cancelAtBarriers(Module &module) {
  constexpr uint64_t parallelConstruct = 1;
  FunctionSet regions;
  for (CallInst *cancel : callsTo(module, "__kmpc_cancel"))
    if (constantArgument(cancel, 2) == parallelConstruct)
      regions.insert(cancel->getFunction());
  for (Function *region : regions) {
    if (any_of(instructions(*region),
               [](const Instruction &each) { return isDestructor(calleeName(&each)); }))
      continue;
    for (CallInst *barrier : callsIn(*region, "__kmpc_barrier")) {
      IRBuilder<> builder(barrier);
      Value *isCancelled = emitCall(builder, "__kmpc_cancel_barrier", builder.getInt32Ty(),
                                    SmallVector<Value *>(barrier->args()));
      ReplaceInstWithInst(SplitBlockAndInsertIfThen(builder.CreateIsNotNull(isCancelled), barrier,
                                                    /*Unreachable=*/true),
                          ReturnInst::Create(module.getContext()));
      barrier->eraseFromParent();
    }
  }
}

/// With -g, clang wraps each outlined function round a second one. Later passes match the plain
/// form.
void inlineDebugTwins(Module &module) {
  for (Function &function : make_early_inc_range(module))
    if (function.hasLocalLinkage() &&
        function.getName().rtrim(".0123456789").ends_with("_debug__") && function.hasOneUse() &&
        callsTo(function).size() == 1) {
      // Only the second one promises that its variables do not overlap, which references may.
      for (Argument &parameter : function.args())
        parameter.removeAttr(Attribute::NoAlias);
      inlineCall(callsTo(function).front());
      function.eraseFromParent();
    }
}

/// Clang lets threads into a critical section one by one, in a loop over the whole group. The
/// runtime's lock suffices, so the loop runs once.
void dropCriticalTurns(Module &module) {
  for (CallInst *sync : callsTo(module, "__kmpc_syncwarp"))
    sync->eraseFromParent();
  for (CallInst *mask : callsTo(module, "__kmpc_warp_active_thread_mask")) {
    for (Instruction &next :
         make_early_inc_range(make_range(mask->getIterator(), mask->getParent()->end())))
      if (calleeName(&next).starts_with("__kmpc_get_hardware_"))
        replaceInstruction(
            &next,
            ConstantInt::get(next.getType(), calleeName(&next).contains("num_threads") ? 1 : 0));
    replaceInstruction(mask, ConstantInt::get(mask->getType(), 1));
  }
}

} // namespace

void repairClangOutput(Program &program) {
  Module &module = *program.module;
  removeFromUsedLists(module, [](Constant *) { return true; });
  for (GlobalObject &global : module.global_objects()) {
    global.setComdat(nullptr);
    // Such a body is only a copy of one in a library, but the device has no libraries.
    if (global.hasAvailableExternallyLinkage())
      global.setLinkage(GlobalValue::LinkOnceODRLinkage);
    if (const auto *type = dyn_cast<StructType>(global.getValueType());
        type != nullptr && type->hasName() && type->getName().starts_with("struct.ident_t"))
      global.replaceAllUsesWith(Constant::getNullValue(global.getType()));
  }
  for (GlobalAlias &alias : make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
  for (Function &function : module) {
    const bool isKernel = function.getCallingConv() == CallingConv::SPIR_KERNEL;
    normaliseFunction(function);
    if (isKernel && !function.isDeclaration())
      program.kernels.push_back({.entry = &function});
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      if (auto *store = dyn_cast<StoreInst>(&instruction))
        repairStoredPointer(*store);
      if (instruction.isAtomic())
        setAtomicSyncScopeID(&instruction, SyncScope::System);
      repairComparisonResult(instruction);
    }
  }
  inlineDebugTwins(module);
  dropCriticalTurns(module);
  cancelAtBarriers(module);
}

} // namespace ompspirv
