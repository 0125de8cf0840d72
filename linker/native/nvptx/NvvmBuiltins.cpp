#include "ir/Builtins.h"
#include "ir/Maths.h"
#include "ir/SubGroups.h"
#include "native/nvptx/Nvptx.h"
#include "support/Calls.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include <spirv/unified1/spirv.hpp>

namespace ompspirv {
namespace {

constexpr uint32_t warpSize = 32;
constexpr AtomicOrdering relaxed = AtomicOrdering::Monotonic;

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

Value *emitMaths(IRBuilderBase &builder, StringRef name, CallInst &call) {
  Type *type = call.getType();
  SmallVector<Value *> arguments(call.args());
  if (name == "clz")
    return builder.CreateBinaryIntrinsic(Intrinsic::ctlz, arguments[0], builder.getFalse());
  if (name == "u_mul_hi")
    return builder.CreateIntrinsic(type, Intrinsic::nvvm_mulhi_ull, arguments);
  if (name.consume_front("native_"))
    return builder.CreateIntrinsic(type, approximationOf(name), arguments);
  if (name == "popcount")
    return builder.CreateUnaryIntrinsic(Intrinsic::ctpop, arguments[0]);
  const MathsFunction *maths = findMaths(&MathsFunction::builtin, name);
  if (maths == nullptr)
    throw Error("cannot translate the function ", name.str(), " of OpenCL.std");
  if (maths->onNvidia == MathsFunction::Nvidia::Processor)
    return builder.CreateIntrinsic(type, maths->intrinsic, arguments);

  // libdevice has nothing for half precision.
  Type *real = type->isHalfTy() ? builder.getFloatTy() : type;
  for (Value *&argument : arguments)
    if (argument->getType()->isHalfTy())
      argument = builder.CreateFPExt(argument, real);
  CallInst *result =
      emitCall(builder, "__nv_" + maths->name + (real->isFloatTy() ? "f" : ""), real, arguments);
  return builder.CreateFPTrunc(result, type);
}

SyncScope::ID scopeAt(const CallInst &call, unsigned index) {
  return call.getContext().getOrInsertSyncScopeID(
      constantArgument(&call, index) == spv::ScopeWorkgroup ? "block" : "device");
}

Value *emitAtomicAccess(IRBuilderBase &builder, StringRef name, CallInst &call, bool isAtomic) {
  Value *address = call.getArgOperand(0);
  Value *last = call.getArgOperand(call.arg_size() - 1);
  const SyncScope::ID scope = scopeAt(call, 1);
  if (name == "Load") {
    LoadInst *load = builder.CreateLoad(call.getType(), address);
    if (isAtomic)
      load->setAtomic(relaxed, scope);
    return load;
  }
  if (name == "Store") {
    StoreInst *store = builder.CreateStore(last, address);
    if (isAtomic)
      store->setAtomic(relaxed, scope);
    return store;
  }
  if (name == "CompareExchange")
    return isAtomic
               ? builder.CreateExtractValue(builder.CreateAtomicCmpXchg(address, last,
                                                                        call.getArgOperand(4), {},
                                                                        relaxed, relaxed, scope),
                                            0)
               : buildCmpXchgValue(builder, address, last, call.getArgOperand(4), Align(4)).first;
  const auto operation = StringSwitch<AtomicRMWInst::BinOp>(name)
                             .Case("Exchange", AtomicRMWInst::Xchg)
                             .Case("IAdd", AtomicRMWInst::Add)
                             .Case("ISub", AtomicRMWInst::Sub)
                             .Case("And", AtomicRMWInst::And)
                             .Case("Or", AtomicRMWInst::Or)
                             .Case("Xor", AtomicRMWInst::Xor)
                             .Case("SMin", AtomicRMWInst::Min)
                             .Case("SMax", AtomicRMWInst::Max)
                             .Case("UMin", AtomicRMWInst::UMin)
                             .Case("UMax", AtomicRMWInst::UMax)
                             .Case("FAddEXT", AtomicRMWInst::FAdd)
                             .Default(AtomicRMWInst::BAD_BINOP);
  if (operation == AtomicRMWInst::BAD_BINOP)
    throw Error("cannot translate OpAtomic", name.str());
  if (isAtomic)
    return builder.CreateAtomicRMW(operation, address, last, {}, relaxed, scope);
  Value *old = builder.CreateLoad(call.getType(), address);
  builder.CreateStore(buildAtomicRMWValue(operation, builder, old, last), address);
  return old;
}

/// A generic pointer may lead to the thread's own stack, where an atomic instruction faults.
Value *emitAtomic(IRBuilderBase &builder, StringRef name, CallInst &call) {
  if (call.getArgOperand(0)->getType()->getPointerAddressSpace() != 0)
    return emitAtomicAccess(builder, name, call, true);
  std::array<Instruction *, 2> ends{};
  SplitBlockAndInsertIfThenElse(
      builder.CreateIntrinsic(Intrinsic::nvvm_isspacep_local, call.getArgOperand(0)), &call,
      &ends.front(), &ends.back());
  builder.SetInsertPoint(&call);
  PHINode *result = call.getType()->isVoidTy() ? nullptr : builder.CreatePHI(call.getType(), 2);
  for (Instruction *end : ends) {
    builder.SetInsertPoint(end);
    Value *old = emitAtomicAccess(builder, name, call, end == ends.back());
    if (result != nullptr)
      result->addIncoming(old, end->getParent());
  }
  return result;
}

Value *emitBuiltinAsNvvm(IRBuilderBase &builder, StringRef name, CallInst &call) {
  if (name.consume_front("ocl_"))
    return emitMaths(builder, name, call);
  if (name.consume_front("Atomic"))
    return emitAtomic(builder, name, call);
  if (name == "ControlBarrier")
    return builder.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all,
                                   builder.getInt32(0));
  if (name == "BuiltInSubgroupMaxSize")
    return builder.getInt32(warpSize);
  if (name == "MemoryBarrier")
    return builder.CreateFence(
        (constantArgument(&call, 1) & spv::MemorySemanticsSequentiallyConsistentMask) != 0
            ? AtomicOrdering::SequentiallyConsistent
            : AtomicOrdering::AcquireRelease,
        scopeAt(call, 0));
  const Intrinsic::ID id =
      StringSwitch<Intrinsic::ID>(name)
          .Case("BuiltInLocalInvocationId", Intrinsic::nvvm_read_ptx_sreg_tid_x)
          .Case("BuiltInWorkgroupId", Intrinsic::nvvm_read_ptx_sreg_ctaid_x)
          .Case("BuiltInNumWorkgroups", Intrinsic::nvvm_read_ptx_sreg_nctaid_x)
          .Case("BuiltInWorkgroupSize", Intrinsic::nvvm_read_ptx_sreg_ntid_x)
          .Default(Intrinsic::not_intrinsic);
  if (id == Intrinsic::not_intrinsic)
    throw Error("cannot translate the SPIR-V built-in ", name.str());
  // The translator reads all three dimensions, of which kernels use the first.
  return constantArgument(&call, 0) == 0
             ? builder.CreateZExt(builder.CreateIntrinsic(id, {}), call.getType())
             : PoisonValue::get(call.getType());
}

void lowerMaskedOperations(Module &module) {
  using namespace Intrinsic;
  for (const auto &[primitive, id] : {std::pair{primitive::shuffleXor, nvvm_shfl_sync_bfly_i32},
                                      std::pair{primitive::shuffle, nvvm_shfl_sync_idx_i32},
                                      std::pair{primitive::ballot, nvvm_vote_ballot_sync},
                                      std::pair{primitive::laneBarrier, nvvm_bar_warp_sync},
                                      std::pair{primitive::leave, nvvm_exit}}) {
    Function *wrapper = module.getFunction((helperPrefix + primitive.name + maskedSuffix).str());
    if (wrapper == nullptr)
      continue;
    for (CallInst *call : callsTo(*wrapper)) {
      IRBuilder<> builder(call);
      SmallVector<Value *> arguments(call->args());
      // A shuffle also takes the highest lane that it may read.
      if (arguments.size() < getType(module.getContext(), id)->getNumParams())
        arguments.push_back(builder.getInt32(warpSize - 1));
      replaceInstruction(call, builder.CreateIntrinsic(id, arguments));
    }
    wrapper->eraseFromParent();
  }
}

} // namespace

void lowerBuiltinsToNvvm(Module &module) {
  lowerMaskedOperations(module);
  for (Function &function : make_early_inc_range(module)) {
    const StringRef name = builtinName(function);
    if (name.empty())
      continue;
    for (CallInst *call : callsTo(function)) {
      IRBuilder<> builder(call);
      replaceInstruction(call, emitBuiltinAsNvvm(builder, name, *call));
    }
    function.eraseFromParent();
  }
}

} // namespace ompspirv
