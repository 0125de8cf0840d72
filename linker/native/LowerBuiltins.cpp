#include "native/LowerBuiltins.h"

#include "ir/Builtins.h"
#include "ir/SubGroups.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include <spirv/unified1/spirv.hpp>

namespace ompspirv {
namespace {

constexpr AtomicOrdering relaxed = AtomicOrdering::Monotonic;

Value *emitMaths(const Dialect &dialect, IRBuilderBase &builder, StringRef name, CallInst &call) {
  Type *type = call.getType();
  SmallVector<Value *> arguments(call.args());
  if (name == "clz")
    return builder.CreateBinaryIntrinsic(Intrinsic::ctlz, arguments[0], builder.getFalse());
  if (name == "u_mul_hi")
    return dialect.emitHighProduct(builder, arguments[0], arguments[1]);
  if (name.consume_front("native_"))
    return builder.CreateIntrinsic(type, dialect.approximationOf(name), arguments);
  if (name == "popcount")
    return builder.CreateUnaryIntrinsic(Intrinsic::ctpop, arguments[0]);
  const MathsFunction *maths = findMaths(&MathsFunction::builtin, name);
  if (maths == nullptr)
    throw Error("cannot translate the function ", name.str(), " of OpenCL.std");
  if (maths->onGpu == MathsFunction::Gpu::Processor)
    return builder.CreateIntrinsic(type, maths->intrinsic, arguments);

  // Not every library has functions for half precision.
  Type *real = type->isHalfTy() ? builder.getFloatTy() : type;
  for (Value *&argument : arguments)
    if (argument->getType()->isHalfTy())
      argument = builder.CreateFPExt(argument, real);
  return builder.CreateFPTrunc(
      emitCall(builder, dialect.libraryName(*maths, real->isFloatTy()), real, arguments), type);
}

SyncScope::ID scopeAt(const Dialect &dialect, const CallInst &call, unsigned index) {
  return call.getContext().getOrInsertSyncScopeID(
      constantArgument(&call, index) == spv::ScopeWorkgroup ? dialect.groupScope
                                                            : dialect.deviceScope);
}

Value *emitAtomicAccess(IRBuilderBase &builder, StringRef name, CallInst &call, SyncScope::ID scope,
                        bool isAtomic) {
  Value *address = call.getArgOperand(0);
  Value *last = call.getArgOperand(call.arg_size() - 1);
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
Value *emitAtomic(const Dialect &dialect, IRBuilderBase &builder, StringRef name, CallInst &call) {
  const SyncScope::ID scope = scopeAt(dialect, call, 1);
  if (call.getArgOperand(0)->getType()->getPointerAddressSpace() != 0)
    return emitAtomicAccess(builder, name, call, scope, true);
  std::array<Instruction *, 2> ends{};
  SplitBlockAndInsertIfThenElse(builder.CreateIntrinsic(dialect.isPrivate, call.getArgOperand(0)),
                                &call, &ends.front(), &ends.back());
  builder.SetInsertPoint(&call);
  PHINode *result = call.getType()->isVoidTy() ? nullptr : builder.CreatePHI(call.getType(), 2);
  for (Instruction *end : ends) {
    builder.SetInsertPoint(end);
    Value *old = emitAtomicAccess(builder, name, call, scope, end == ends.back());
    if (result != nullptr)
      result->addIncoming(old, end->getParent());
  }
  return result;
}

Value *emitReplacement(const Dialect &dialect, IRBuilderBase &builder, StringRef name,
                       CallInst &call) {
  if (name.consume_front("ocl_"))
    return emitMaths(dialect, builder, name, call);
  if (name.consume_front("Atomic"))
    return emitAtomic(dialect, builder, name, call);
  if (name == "ControlBarrier")
    return dialect.emitGroupBarrier(builder);
  if (name == "BuiltInSubgroupMaxSize")
    return dialect.emitSubGroupSize(builder);
  if (name == "MemoryBarrier")
    return builder.CreateFence(
        (constantArgument(&call, 1) & spv::MemorySemanticsSequentiallyConsistentMask) != 0
            ? AtomicOrdering::SequentiallyConsistent
            : AtomicOrdering::AcquireRelease,
        scopeAt(dialect, call, 0));
  const auto number = StringSwitch<std::optional<GridNumber>>(name)
                          .Case("BuiltInLocalInvocationId", GridNumber::WorkItem)
                          .Case("BuiltInWorkgroupId", GridNumber::Group)
                          .Case("BuiltInNumWorkgroups", GridNumber::GroupCount)
                          .Case("BuiltInWorkgroupSize", GridNumber::GroupSize)
                          .Default(std::nullopt);
  if (!number)
    throw Error("cannot translate the SPIR-V built-in ", name.str());
  // The translator reads all three dimensions, of which kernels use the first.
  return constantArgument(&call, 0) == 0
             ? builder.CreateZExt(dialect.emitGridNumber(builder, *number), call.getType())
             : PoisonValue::get(call.getType());
}

void replaceCalls(Function &function, Replacement emit) {
  for (CallInst *call : callsTo(function)) {
    IRBuilder<> builder(call);
    replaceInstruction(call, emit(builder, *call));
  }
  function.eraseFromParent();
}

} // namespace

void lowerMasked(Module &module, const KnownFunction &primitive, Replacement emit) {
  if (Function *wrapper = module.getFunction((helperPrefix + primitive.name + maskedSuffix).str()))
    replaceCalls(*wrapper, emit);
}

void lowerBuiltins(Module &module, const Dialect &dialect) {
  for (Function &function : make_early_inc_range(module))
    if (const StringRef name = builtinName(function); !name.empty())
      replaceCalls(function, [&](IRBuilderBase &builder, CallInst &call) {
        return emitReplacement(dialect, builder, name, call);
      });
}

} // namespace ompspirv
