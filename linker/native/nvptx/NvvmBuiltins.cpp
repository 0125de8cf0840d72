#include "native/LowerBuiltins.h"
#include "native/nvptx/Nvptx.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

namespace ompspirv {
namespace {

constexpr uint32_t warpSize = 32;

Intrinsic::ID approximationOf(StringRef name) {
  return StringSwitch<Intrinsic::ID>(name)
      .Case("cos", Intrinsic::nvvm_cos_approx_ftz_f)
      .Case("exp2", Intrinsic::nvvm_ex2_approx_ftz)
      .Case("log2", Intrinsic::nvvm_lg2_approx_ftz_f)
      .Case("recip", Intrinsic::nvvm_rcp_approx_ftz_f)
      .Case("rsqrt", Intrinsic::nvvm_rsqrt_approx_ftz_f)
      .Case("sin", Intrinsic::nvvm_sin_approx_ftz_f)
      .Case("sqrt", Intrinsic::nvvm_sqrt_approx_ftz_f);
}

std::string libraryName(const MathsFunction &maths, bool isFloat) {
  return concat("__nv_", maths.name.str(), isFloat ? "f" : "");
}

Value *emitHighProduct(IRBuilderBase &builder, Value *a, Value *b) {
  return builder.CreateIntrinsic(a->getType(), Intrinsic::nvvm_mulhi_ull, {a, b});
}

Value *emitGridNumber(IRBuilderBase &builder, GridNumber number) {
  using namespace Intrinsic;
  constexpr std::array registers{nvvm_read_ptx_sreg_tid_x, nvvm_read_ptx_sreg_ctaid_x,
                                 nvvm_read_ptx_sreg_nctaid_x, nvvm_read_ptx_sreg_ntid_x};
  return builder.CreateIntrinsic(registers[static_cast<size_t>(number)], {});
}

Value *emitSubGroupSize(IRBuilderBase &builder) { return builder.getInt32(warpSize); }

Value *emitGroupBarrier(IRBuilderBase &builder) {
  return builder.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all, builder.getInt32(0));
}

void lowerMaskedOperations(Module &module) {
  const auto lower = [&](const KnownFunction &primitive, Intrinsic::ID id) {
    lowerMasked(module, primitive, [&](IRBuilderBase &builder, CallInst &call) {
      SmallVector<Value *> arguments(call.args());
      // A shuffle also takes the highest lane that it may read.
      if (arguments.size() < Intrinsic::getType(module.getContext(), id)->getNumParams())
        arguments.push_back(builder.getInt32(warpSize - 1));
      return builder.CreateIntrinsic(id, arguments);
    });
  };
  lower(primitive::shuffleXor, Intrinsic::nvvm_shfl_sync_bfly_i32);
  lower(primitive::shuffle, Intrinsic::nvvm_shfl_sync_idx_i32);
  lower(primitive::ballot, Intrinsic::nvvm_vote_ballot_sync);
  lower(primitive::laneBarrier, Intrinsic::nvvm_bar_warp_sync);
  lower(primitive::leave, Intrinsic::nvvm_exit);
}

} // namespace

void lowerBuiltinsToNvvm(Module &module) {
  lowerMaskedOperations(module);
  lowerBuiltins(module,
                {"block", "device", Intrinsic::nvvm_isspacep_local, approximationOf, libraryName,
                 emitHighProduct, emitGridNumber, emitSubGroupSize, emitGroupBarrier});
}

} // namespace ompspirv
