// In a variant with sub-groups, the primitives become SPIR-V's own operations. In one without,
// every work-item is a sub-group by itself, and the code for larger ones folds away.
#include "ir/SubGroups.h"
#include "spirv/Legalise.h"

#include <spirv/unified1/spirv.hpp>

namespace ompspirv {
namespace {

void wrap(Module &module, const KnownFunction &primitive,
          function_ref<Value *(IRBuilderBase &, Function &)> emitOperation) {
  Function *declared = module.getFunction(primitive.name);
  if (declared == nullptr || declared->use_empty())
    return;
  Function *wrapper =
      createFunction(module, primitive.name + maskedSuffix, declared->getReturnType(),
                     declared->getFunctionType()->params());
  IRBuilder<> builder(&wrapper->getEntryBlock());
  Value *result = emitOperation(builder, *wrapper);
  builder.CreateRet(wrapper->getReturnType()->isVoidTy() ? nullptr : result);
  declared->replaceAllUsesWith(wrapper);
}

Value *emitShuffleXor(IRBuilderBase &builder, Value *value, Value *distance) {
  return emitBuiltin(builder, "GroupNonUniformShuffleXor", builder.getInt32Ty(),
                     {builder.getInt32(spv::ScopeSubgroup), value, distance});
}

void useSubGroups(Module &module) {
  for (CallInst *call : callsTo(module, primitive::subGroupSize)) {
    IRBuilder<> builder(call);
    Value *size = emitBuiltin(builder, "BuiltInSubgroupMaxSize", call->getType(), {});
    replaceInstruction(
        call, builder.CreateBinaryIntrinsic(Intrinsic::umin, size, builder.getInt32(maxLanes)));
  }
  wrap(module, primitive::shuffleXor, [](IRBuilderBase &builder, Function &wrapper) {
    return emitShuffleXor(builder, wrapper.getArg(1), wrapper.getArg(2));
  });
  wrap(module, primitive::shuffle, [](IRBuilderBase &builder, Function &wrapper) {
    return emitBuiltin(
        builder, "GroupNonUniformShuffle", builder.getInt32Ty(),
        {builder.getInt32(spv::ScopeSubgroup), wrapper.getArg(1), wrapper.getArg(2)});
  });
  wrap(module, primitive::ballot, [](IRBuilderBase &builder, Function &wrapper) {
    return builder.CreateExtractElement(
        emitBuiltin(builder, "GroupNonUniformBallot", FixedVectorType::get(builder.getInt32Ty(), 4),
                    {builder.getInt32(spv::ScopeSubgroup), wrapper.getArg(1)}),
        uint64_t{0});
  });
  // A control barrier would need the whole sub-group, which may hold other teams. The shuffle
  // is where the lanes meet, and its capability keeps the variant from drivers whose lanes do not.
  wrap(module, primitive::laneBarrier, [](IRBuilderBase &builder, Function &) {
    emitShuffleXor(builder, builder.getInt32(0), builder.getInt32(0));
    return emitBuiltin(builder, "MemoryBarrier", builder.getVoidTy(),
                       {builder.getInt32(spv::ScopeWorkgroup),
                        builder.getInt32(uint32_t{spv::MemorySemanticsAcquireReleaseMask} |
                                         spv::MemorySemanticsWorkgroupMemoryMask |
                                         spv::MemorySemanticsCrossWorkgroupMemoryMask)});
  });
}

void doWithout(Unit &unit) {
  Module &module = *unit.module;
  for (CallInst *call : callsTo(module, primitive::subGroupSize))
    replaceInstruction(call, ConstantInt::get(call->getType(), 1));
  for (CallInst *call : callsTo(module, primitive::shuffleXor))
    replaceInstruction(call, call->getArgOperand(1));
  for (CallInst *call : callsTo(module, primitive::laneBarrier))
    call->eraseFromParent();
  unit.run("function(sccp,instcombine<no-verify-fixpoint>,simplifycfg,adce)");
}

} // namespace

bool usesSubGroups(Unit &unit) { return !directCallers(*unit.module, warpPrimitives).empty(); }

void lowerSubGroups(Unit &unit) {
  // Only the translator to PTX gives this one a meaning. The fence keeps LLVM from dropping it.
  wrap(*unit.module, primitive::leave, [](IRBuilderBase &builder, Function &) {
    return builder.CreateFence(AtomicOrdering::AcquireRelease);
  });
  if (unit.features.has(Feature::SubGroups))
    useSubGroups(*unit.module);
  else if (usesSubGroups(unit) || !callsTo(*unit.module, primitive::subGroupSize).empty())
    doWithout(unit);
}

} // namespace ompspirv
