// Moves out of private memory what cannot stay there: what another work-item may touch, and what
// is too large. Also finds room for the runtime's own team variables.
#include "kernel/analysis/Sharing.h"
#include "kernel/memory/Memory.h"

#include <map>

namespace ompspirv {
namespace {

constexpr uint64_t localExchangeBudget = 16 << 10;

/// No function is recursive any more, so each local needs room only once a thread.
void evict(Unit &unit, AllocaInst *local) {
  Function &function = *local->getFunction();
  IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *address =
      &function == unit.entry
          ? allocateForTeam(unit, builder, sizeOf(*local), local->getAlign())
          : emitThreadAddress(builder, emitCall(builder, primitive::threadNumber),
                              reserveForThreads(unit, sizeOf(*local), local->getAlign()));
  replaceInstruction(local, address);
}

/// Computes `address`, a function of primitives alone, again at the builder.
Value *recompute(IRBuilderBase &builder, Value *address) {
  auto *instruction = dyn_cast<Instruction>(address);
  if (instruction == nullptr)
    return address;
  Instruction *copy = instruction->clone();
  for (Use &operand : copy->operands())
    operand.set(recompute(builder, operand));
  return builder.Insert(copy);
}

uint64_t largestSize(ArrayRef<CallInst *> calls) {
  uint64_t bytes = 0;
  for (const CallInst *call : calls)
    bytes = std::max(bytes, constantArgument(call, 0));
  return bytes;
}

Value *emitElement(IRBuilderBase &builder, Value *base, Value *index, uint64_t stride) {
  return builder.CreateInBoundsPtrAdd(
      base,
      builder.CreateMul(builder.CreateZExt(index, builder.getInt64Ty()), builder.getInt64(stride)));
}

void placeExchangeSlots(Unit &unit) {
  const SmallVector<CallInst *> calls = callsTo(*unit.module, primitive::exchangeSlot);
  if (calls.empty())
    return;
  const uint64_t bytes = largestSize(calls);
  // A record's size is a multiple of its alignment.
  Align alignment;
  for (const CallInst *call : calls)
    alignment = std::max(alignment, Align(MinAlign(constantArgument(call, 0), scratchAlignment)));
  const bool isSmall = bytes * unit.variant.maxThreads <= localExchangeBudget;
  IRBuilder<> builder(calls.front());
  Value *slots = isSmall
                     ? allocateForTeam(unit, builder, bytes * unit.variant.maxThreads, alignment)
                     : nullptr;
  const uint64_t offset = isSmall ? 0 : reserveForThreads(unit, bytes, alignment);
  for (CallInst *call : calls) {
    builder.SetInsertPoint(call);
    Value *thread = call->getArgOperand(1);
    replaceInstruction(call, isSmall ? emitElement(builder, recompute(builder, slots), thread,
                                                   constantArgument(call, 0))
                                     : emitThreadAddress(builder, thread, offset));
  }
}

void placeReductionRecords(Unit &unit) {
  const SmallVector<CallInst *> calls = callsTo(*unit.module, primitive::reductionRecord);
  unit.variant.reductionRecordBytes = alignTo(largestSize(calls), scratchAlignment);
  for (CallInst *call : calls) {
    IRBuilder<> builder(call);
    replaceInstruction(
        call, emitElement(builder, emitFieldPointer(builder, LaunchField::ReductionRecords),
                          call->getArgOperand(1), unit.variant.reductionRecordBytes));
  }
}

} // namespace

void placeTeamVariables(Unit &unit) {
  const SmallVector<CallInst *> needState = forksWithState(unit);
  std::map<uint64_t, SmallVector<CallInst *>> variables;
  for (CallInst *call : callsTo(*unit.module, primitive::teamVariable))
    variables[constantArgument(call, 0)].push_back(call);
  for (const auto &[id, calls] : variables) {
    const uint64_t bytes = constantArgument(calls.front(), 1);
    const Align alignment(constantArgument(calls.front(), 2));
    IRBuilder<> builder(calls.front());
    Value *address = allocateForTeam(unit, builder, bytes, alignment);
    for (CallInst *call : calls) {
      builder.SetInsertPoint(call);
      replaceInstruction(call, recompute(builder, address));
    }
    if (id < static_cast<uint32_t>(TeamVariable::Votes))
      for (CallInst *fork : needState) {
        builder.SetInsertPoint(fork);
        builder.CreateMemSet(recompute(builder, address), builder.getInt8(0), bytes, alignment);
      }
  }
}

void placeMemory(Unit &unit) {
  const SetVector<AllocaInst *> shared = findSharedLocals(unit);
  const SmallVector<AllocaInst *> large = findLargeLocals(unit, shared);
  unit.wouldGainFromWarps |= unit.isGpu() && !large.empty();
  placeTeamVariables(unit);
  for (AllocaInst *local : shared)
    evict(unit, local);
  placeExchangeSlots(unit);
  placeReductionRecords(unit);
  for (AllocaInst *local : large)
    evict(unit, local);
}

} // namespace ompspirv
