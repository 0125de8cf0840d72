// A sub-group is a *wave*, of 32 or 64 lanes that run in lock step. Kernels take at most `maxLanes`
// of them as a unit, so a wave of 64 is two such units side by side: no shuffle leaves its half.
// Lanes that have branched apart meet again by themselves, so the masks are not needed.
#include "native/LowerBuiltins.h"
#include "native/amdgpu/Amdgpu.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace ompspirv {
namespace {

constexpr StringLiteral groupScope = "workgroup";

Intrinsic::ID approximationOf(StringRef name) {
  // The code generator turns LLVM's own sine and cosine into the card's approximations.
  return StringSwitch<Intrinsic::ID>(name)
      .Case("cos", Intrinsic::cos)
      .Case("exp2", Intrinsic::amdgcn_exp2)
      .Case("log2", Intrinsic::amdgcn_log)
      .Case("recip", Intrinsic::amdgcn_rcp)
      .Case("rsqrt", Intrinsic::amdgcn_rsq)
      .Case("sin", Intrinsic::sin)
      .Case("sqrt", Intrinsic::amdgcn_sqrt);
}

std::string libraryName(const MathsFunction &maths, bool isFloat) {
  return concat("__ocml_", maths.builtin.str(), isFloat ? "_f32" : "_f64");
}

Value *emitHighProduct(IRBuilderBase &builder, Value *a, Value *b) {
  Value *left = builder.CreateZExt(a, builder.getInt128Ty());
  Value *product = builder.CreateMul(left, builder.CreateZExt(b, left->getType()));
  return builder.CreateTrunc(builder.CreateLShr(product, 64), a->getType());
}

/// The driver puts these after the kernel's own arguments.
Value *emitHiddenArgument(IRBuilderBase &builder, Type *type, uint64_t offset) {
  Value *start = builder.CreateIntrinsic(Intrinsic::amdgcn_implicitarg_ptr, {});
  return builder.CreateLoad(type,
                            builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), start, offset));
}

Value *emitGridNumber(IRBuilderBase &builder, GridNumber number) {
  // As version 5 of the code object lays them out.
  constexpr uint64_t groupCountOffset = 0;
  constexpr uint64_t groupSizeOffset = 12;
  if (number == GridNumber::GroupCount)
    return emitHiddenArgument(builder, builder.getInt32Ty(), groupCountOffset);
  if (number == GridNumber::GroupSize)
    return emitHiddenArgument(builder, builder.getInt16Ty(), groupSizeOffset);
  return builder.CreateIntrinsic(number == GridNumber::Group ? Intrinsic::amdgcn_workgroup_id_x
                                                             : Intrinsic::amdgcn_workitem_id_x,
                                 {});
}

Value *emitSubGroupSize(IRBuilderBase &builder) {
  return builder.CreateIntrinsic(Intrinsic::amdgcn_wavefrontsize, {});
}

/// By itself, a barrier does not wait for the stores before it.
Value *emitFencedBarrier(IRBuilderBase &builder, Intrinsic::ID barrier, StringRef scopeName) {
  const SyncScope::ID scope = builder.getContext().getOrInsertSyncScopeID(scopeName);
  builder.CreateFence(AtomicOrdering::Release, scope);
  builder.CreateIntrinsic(barrier, {});
  return builder.CreateFence(AtomicOrdering::Acquire, scope);
}

Value *emitGroupBarrier(IRBuilderBase &builder) {
  return emitFencedBarrier(builder, Intrinsic::amdgcn_s_barrier, groupScope);
}

/// This costs no instruction. It keeps LLVM from moving code across the place where lanes meet.
Value *emitLaneBarrier(IRBuilderBase &builder, CallInst & /*call*/) {
  return emitFencedBarrier(builder, Intrinsic::amdgcn_wave_barrier, "wavefront");
}

Value *emitShuffleXor(IRBuilderBase &builder, CallInst &call) {
  // Each of these counts the lanes below the caller in one half of the wave.
  Value *lane = builder.getInt32(0);
  for (const Intrinsic::ID half : {Intrinsic::amdgcn_mbcnt_lo, Intrinsic::amdgcn_mbcnt_hi})
    lane = builder.CreateIntrinsic(half, {builder.getInt32(~0U), lane});
  // The instruction takes the other lane's number times the size of a word.
  Value *source = builder.CreateShl(builder.CreateXor(lane, call.getArgOperand(2)), 2);
  return builder.CreateIntrinsic(Intrinsic::amdgcn_ds_bpermute, {source, call.getArgOperand(1)});
}

} // namespace

void lowerBuiltinsToAmdgpu(Module &module) {
  lowerMasked(module, primitive::shuffleXor, emitShuffleXor);
  lowerMasked(module, primitive::laneBarrier, emitLaneBarrier);
  lowerBuiltins(module,
                {groupScope, "agent", Intrinsic::amdgcn_is_private, approximationOf, libraryName,
                 emitHighProduct, emitGridNumber, emitSubGroupSize, emitGroupBarrier});
}

} // namespace ompspirv
