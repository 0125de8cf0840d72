// Expands the checks that have waited for their loops. A pointer that could not be traced may also
// lead to a kernel's own variables, which the host's table lacks; only now is it known where those
// lie.
#include "checks/Checks.h"

#include <llvm/Analysis/CaptureTracking.h>

namespace ompspirv {
namespace {

bool mayReachCheck(const Value *memory) {
  return PointerMayBeCaptured(memory, /*ReturnCaptures=*/true, UINT_MAX);
}

/// A work-item's record of the range that holds its locals: the complement of its start, and its
/// end. So both only grow, and zeros are an empty range.
Value *emitPrivateBound(IRBuilderBase &builder, unsigned index) {
  Value *record = emitCall(builder, primitive::threadLocal,
                           {builder.getInt32(static_cast<uint32_t>(ThreadLocal::PrivateRange)),
                            builder.getInt64(2 * sizeof(uint64_t))});
  return builder.CreateConstInBoundsGEP1_64(builder.getInt64Ty(), record, index);
}

void includeInPrivateRange(AllocaInst &local) {
  BasicBlock::iterator place = local.getIterator();
  while (isa<AllocaInst>(place))
    ++place;
  IRBuilder<> builder(&*place);
  Value *begin = builder.CreatePtrToInt(&local, builder.getInt64Ty());
  const std::array bounds{builder.CreateNot(begin),
                          builder.CreateAdd(begin, builder.getInt64(sizeOf(local)))};
  for (const auto [index, bound] : enumerate(bounds)) {
    Value *word = emitPrivateBound(builder, index);
    builder.CreateStore(builder.CreateBinaryIntrinsic(
                            Intrinsic::umax, builder.CreateLoad(bound->getType(), word), bound),
                        word);
  }
}

class OwnMemory {
public:
  explicit OwnMemory(Unit &unit) : unit(unit) {
    for (AllocaInst *local : instructionsOf<AllocaInst>(*unit.module))
      if (mayReachCheck(local)) {
        includeInPrivateRange(*local);
        hasPrivate = true;
      }
    hasLocal = any_of(callsTo(*unit.module, primitive::localMemory), mayReachCheck);
  }

  Value *emitTest(IRBuilderBase &builder, Value *address) const {
    Type *word = builder.getInt64Ty();
    Value *isOwn = builder.getFalse();
    const auto add = [&](Value *begin, Value *bytes) {
      isOwn =
          builder.CreateOr(builder.CreateICmpULT(builder.CreateSub(address, begin), bytes), isOwn);
    };
    // The kernel gets no scratch memory that it would not have had anyway.
    const auto addScratch = [&](LaunchField field, function_ref<Value *()> emitBytesForGroup) {
      if (!unit.reads(field))
        return;
      Value *groups = builder.CreateZExt(emitCall(builder, primitive::groupCount), word);
      Value *bytes = builder.CreateMul(groups, emitBytesForGroup());
      add(emitField(builder, field), bytes);
    };
    const Variant &variant = unit.variant;
    addScratch(LaunchField::TeamAreas,
               [&] { return emitField(builder, LaunchField::TeamAreaBytes); });
    addScratch(LaunchField::ReductionRecords,
               [&] { return builder.getInt64(variant.reductionRecordBytes); });
    addScratch(LaunchField::ThreadAreas, [&] {
      return builder.CreateMul(emitField(builder, LaunchField::Threads),
                               builder.getInt64(variant.threadAreaBytes));
    });
    addScratch(LaunchField::Stacks, [&] {
      Value *stacks =
          builder.CreateAdd(emitField(builder, LaunchField::Threads), builder.getInt64(1));
      return builder.CreateMul(stacks, emitField(builder, LaunchField::StackBytes));
    });
    if (hasLocal) {
      Value *bytes = builder.CreateAdd(emitField(builder, LaunchField::DynamicTeamBytes),
                                       builder.getInt64(variant.localBytes));
      add(builder.CreatePtrToInt(emitCall(builder, primitive::localMemory), word), bytes);
    }
    if (hasPrivate) {
      Value *begin = builder.CreateNot(builder.CreateLoad(word, emitPrivateBound(builder, 0)));
      Value *end = builder.CreateLoad(word, emitPrivateBound(builder, 1));
      add(begin, builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, end, begin));
    }
    return isOwn;
  }

private:
  const Unit &unit;
  bool hasPrivate = false;
  bool hasLocal = false;
};

} // namespace

void finishChecks(Unit &unit) {
  Module &module = *unit.module;
  if (hasPendingChecks(module)) {
    RangeCaches caches;
    hoistChecks(unit, caches);
    expandChecks(unit, caches);
    lowerStops(unit);
    unit.run("globaldce,cgscc(function-attrs,function(sroa<modify-cfg>,simplifycfg,"
             "loop-mssa(licm),gvn,instcombine<no-verify-fixpoint>,simplifycfg,adce))");
  }
  const SmallVector<CallInst *> questions = callsTo(module, primitive::isOwnMemory);
  if (questions.empty())
    return;
  const OwnMemory own(unit);
  for (CallInst *question : questions) {
    IRBuilder<> builder(question);
    replaceInstruction(question, own.emitTest(builder, question->getArgOperand(0)));
  }
  bindThreadLocals(unit);
}

} // namespace ompspirv
