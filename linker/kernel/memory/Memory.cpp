#include "kernel/memory/Memory.h"

namespace ompspirv {
namespace {

uint64_t reserve(uint64_t &used, uint64_t bytes, Align alignment) {
  if (alignment > scratchAlignment)
    throw Error("internal error: scratch memory cannot be aligned to ", alignment.value(),
                " bytes");
  // Whole words, since a narrow atomic works on the word round it.
  const uint64_t offset = alignTo(used, std::max(alignment, Align(4)));
  used = alignTo(offset + bytes, 4);
  return offset;
}

Value *emitOffset(IRBuilderBase &builder, Value *base, uint64_t offset) {
  return builder.CreateInBoundsPtrAdd(base, builder.getInt64(offset));
}

Value *emitLocalMemory(IRBuilderBase &builder) {
  return builder.CreateAddrSpaceCast(emitCall(builder, primitive::localMemory), builder.getPtrTy());
}

Value *emitGroup(IRBuilderBase &builder) {
  return builder.CreateZExt(emitCall(builder, primitive::groupNumber), builder.getInt64Ty());
}

} // namespace

Value *emitRoundedUp(IRBuilderBase &builder, Value *room, Align alignment) {
  Value *address = builder.CreatePtrToInt(room, builder.getInt64Ty());
  return builder.CreateInBoundsPtrAdd(
      room, builder.CreateAnd(builder.CreateNeg(address), alignment.value() - 1));
}

Value *allocateForTeam(Unit &unit, IRBuilderBase &builder, uint64_t bytes, Align alignment) {
  // Intel's CPU runtime gives local memory no more.
  constexpr uint64_t localAlignment = 16;
  if (alignment > (unit.isGpu() ? localAlignment : scratchAlignment))
    return emitRoundedUp(
        builder, allocateForTeam(unit, builder, bytes + alignment.value(), Align(8)), alignment);
  Variant &variant = unit.variant;
  if (unit.isGpu() && alignTo(variant.localBytes, alignment) + bytes <= localMemoryBudget)
    return emitOffset(builder, emitLocalMemory(builder),
                      reserve(variant.localBytes, bytes, alignment));
  return emitOffset(builder, emitCall(builder, primitive::teamArea),
                    reserveForTeam(unit, bytes, alignment));
}

uint64_t reserveForTeam(Unit &unit, uint64_t bytes, Align alignment) {
  return reserve(unit.variant.teamAreaBytes, bytes, alignment);
}

uint64_t reserveForThreads(Unit &unit, uint64_t bytes, Align alignment) {
  return reserve(unit.variant.threadAreaBytes, bytes, alignment);
}

Value *emitThreadAddress(IRBuilderBase &builder, Value *thread, uint64_t offset) {
  return emitOffset(builder, emitCall(builder, primitive::threadArea, thread), offset);
}

void resolveAreas(Unit &unit) {
  Variant &variant = unit.variant;
  if (unit.plan.hasGangs())
    variant.teamAreaBytes += gangMarginBytes;
  for (uint64_t *bytes : {&variant.localBytes, &variant.teamAreaBytes, &variant.threadAreaBytes})
    *bytes = alignTo(*bytes, scratchAlignment);

  for (CallInst *call : callsTo(*unit.module, primitive::dynamicTeamMemory)) {
    IRBuilder<> builder(call);
    replaceInstruction(call, unit.isGpu()
                                 ? emitOffset(builder, emitLocalMemory(builder), variant.localBytes)
                                 : emitOffset(builder, emitCall(builder, primitive::teamArea),
                                              variant.teamAreaBytes));
  }
  for (CallInst *call : callsTo(*unit.module, primitive::teamArea)) {
    IRBuilder<> builder(call);
    Value *areas = emitFieldPointer(builder, LaunchField::TeamAreas);
    Value *group = emitGroup(builder);
    replaceInstruction(
        call, builder.CreatePtrAdd(
                  areas, builder.CreateMul(group, emitField(builder, LaunchField::TeamAreaBytes))));
  }
  for (CallInst *call : callsTo(*unit.module, primitive::threadArea)) {
    IRBuilder<> builder(call);
    Value *areas = emitFieldPointer(builder, LaunchField::ThreadAreas);
    Value *group = emitGroup(builder);
    Value *first = builder.CreateMul(group, emitField(builder, LaunchField::Threads));
    Value *index =
        builder.CreateAdd(first, builder.CreateZExt(call->getArgOperand(0), first->getType()));
    replaceInstruction(
        call, builder.CreatePtrAdd(
                  areas, builder.CreateMul(index, builder.getInt64(variant.threadAreaBytes))));
  }
}

} // namespace ompspirv
