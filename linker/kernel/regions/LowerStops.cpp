// SPIR-V cannot end a thread, and drivers mishandle `unreachable`. So a thread that fails sets a
// flag and returns, and each caller returns when it sees the flag. Other threads might wait for it
// for ever, so after each wait they check whether the kernel has failed.
#include "kernel/Unit.h"

namespace ompspirv {
namespace {

Value *emitFlag(IRBuilderBase &builder) {
  return emitCall(
      builder, primitive::threadLocal,
      {builder.getInt32(static_cast<uint32_t>(ThreadLocal::Stopped)), builder.getInt64(1)});
}

void returnAfterIf(CallInst *call, function_ref<Value *(IRBuilderBase &)> emitCondition) {
  Instruction *next = call->getNextNode();
  if (isa<ReturnInst, UnreachableInst>(next))
    return;
  IRBuilder<> builder(next);
  Instruction *end = SplitBlockAndInsertIfThen(emitCondition(builder), next, /*Unreachable=*/true);
  builder.SetInsertPoint(end);
  emitZeroReturn(builder);
  end->eraseFromParent();
}

void propagateStops(Unit &unit, const FunctionSet &stopping) {
  for (Function *function : stopping) {
    if (function->hasFnAttribute(attribute::region))
      function->addFnAttr(attribute::mayStop);
    if (!unit.isRoot(*function))
      for (CallInst *call : callsTo(*function))
        returnAfterIf(call, [](IRBuilderBase &builder) {
          return builder.CreateIsNotNull(
              builder.CreateLoad(builder.getInt8Ty(), emitFlag(builder)));
        });
  }

  SmallVector<CallInst *> waits = callsTo(*unit.module, primitive::yield);
  waits.append(callsTo(*unit.module, primitive::partWays));
  SmallVector<CallInst *> joins = callsTo(*unit.module, primitive::barrier);
  joins.append(unit.forks());
  for (CallInst *call : joins)
    if (call->hasFnAttr(attribute::mayStop) ||
        call->getFunction()->hasFnAttribute(attribute::mayStop))
      waits.push_back(call);
  Function *hasFailed = unit.extractor.import(service::hasFailed);
  forceInlining(*hasFailed);
  for (CallInst *wait : waits)
    returnAfterIf(wait,
                  [hasFailed](IRBuilderBase &builder) { return emitCall(builder, hasFailed); });

  for (CallInst *stop : callsTo(*unit.module, primitive::stop)) {
    IRBuilder<> builder(stop);
    builder.CreateStore(builder.getInt8(1), emitFlag(builder));
    if (unit.hasWarps())
      emitCall(builder, primitive::leave);
    changeToUnreachable(stop);
  }
}

} // namespace

void lowerStops(Unit &unit) {
  const FunctionSet stopping =
      withCallers(directCallers(*unit.module, {primitive::stop}),
                  [&unit](const Function &function) { return unit.isRoot(function); });
  if (!stopping.empty())
    propagateStops(unit, stopping);
  for (UnreachableInst *end : instructionsOf<UnreachableInst>(*unit.module)) {
    IRBuilder<> builder(end);
    emitZeroReturn(builder);
    end->eraseFromParent();
  }
  if (!stopping.empty()) {
    bindThreadLocals(unit);
    unit.run("always-inline,globaldce,function(sroa<modify-cfg>,simplifycfg)");
  }
}

} // namespace ompspirv
