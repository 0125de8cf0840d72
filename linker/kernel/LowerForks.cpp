// Turns the fork-join program into what work-items run. In the CPU shape one work-item does it all.
// In the GPU shape the serial part is repeated by every work-item if that does no harm; otherwise
// the first one runs it from fork to fork, and all meet at the same two barriers round each region.
#include "kernel/HiddenParameters.h"
#include "kernel/Memory.h"
#include "kernel/Regions.h"
#include "kernel/Suspension.h"

#include <llvm/Analysis/CFG.h>

namespace ompspirv {
namespace {

void emitGroupBarrier(IRBuilderBase &builder) {
  emitCall(builder, primitive::groupBarrier, builder.getVoidTy());
}

bool touchesOnlyLocals(const Instruction &instruction) {
  const auto isLocal = [](const Value *address) {
    return isa<AllocaInst>(getUnderlyingObject(address));
  };
  if (const auto *fill = dyn_cast<MemSetInst>(&instruction))
    return isLocal(fill->getDest());
  const Value *address = getLoadStorePointerOperand(&instruction);
  return address != nullptr ? isLocal(address)
                            : !instruction.mayReadOrWriteMemory() ||
                                  isa<AssumeInst, NoAliasScopeDeclInst>(instruction);
}

/// What the serial part reads of shared memory; or nothing, if it also writes there.
std::optional<SmallVector<Instruction *>> sharedReads(Unit &unit) {
  SmallVector<Instruction *> reads;
  for (Instruction &instruction : instructions(*unit.entry)) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    if (touchesOnlyLocals(instruction) || (call != nullptr && call->hasFnAttr(attribute::region)))
      continue;
    const auto *copy = dyn_cast<MemTransferInst>(&instruction);
    const bool fillsLocal =
        copy != nullptr && isa<AllocaInst>(getUnderlyingObject(copy->getDest()));
    if ((instruction.mayWriteToMemory() && !fillsLocal) || instruction.isAtomic())
      return std::nullopt;
    reads.push_back(&instruction);
  }
  return reads;
}

void repeatSerialPart(ArrayRef<CallInst *> forks, ArrayRef<Instruction *> reads) {
  const auto follows = [](const Instruction *later, const Instruction *earlier) {
    return isPotentiallyReachable(earlier->getNextNode(), later);
  };
  for (CallInst *fork : forks) {
    const auto isBefore = [&](const Instruction *other) { return follows(fork, other); };
    const auto isAfter = [&](const Instruction *other) { return follows(other, fork); };
    IRBuilder<> builder(fork);
    // The teams of a combined loop do not wait for each other, so its body cannot change what was
    // read before it.
    if (any_of(reads, isBefore) && !fork->hasFnAttr(attribute::combined))
      emitGroupBarrier(builder);
    builder.SetInsertPoint(fork->getNextNode());
    if (any_of(reads, isAfter) || any_of(forks, isAfter))
      emitGroupBarrier(builder);
  }
}

/// Moves the fork to the builder's block. Arguments that only the first work-item has travel
/// through team memory.
void moveFork(CallInst *fork, IRBuilderBase &builder, Value *mailbox) {
  IRBuilder<> sender(fork);
  uint64_t offset = sizeof(uint64_t);
  for (Use &argument : fork->args()) {
    if (hoistToEntry(argument))
      continue;
    Type *type = argument->getType();
    sender.CreateAlignedStore(
        argument, sender.CreateInBoundsPtrAdd(mailbox, sender.getInt64(offset)), Align(8));
    argument.set(builder.CreateAlignedLoad(
        type, builder.CreateInBoundsPtrAdd(mailbox, builder.getInt64(offset)), Align(8)));
    offset += alignTo(fork->getDataLayout().getTypeAllocSize(type), 8);
  }
  // Something must mark the place where the first work-item stops.
  emitCall(sender, primitive::yield, sender.getVoidTy());
  fork->moveBefore(*builder.GetInsertBlock(), builder.GetInsertPoint());
}

uint64_t mailboxBytes(ArrayRef<CallInst *> forks) {
  uint64_t most = 0;
  for (CallInst *fork : forks) {
    uint64_t bytes = 0;
    for (Value *argument : fork->args())
      if (!hoistToEntry(argument))
        bytes += alignTo(fork->getDataLayout().getTypeAllocSize(argument->getType()), 8);
    most = std::max(most, bytes);
  }
  return sizeof(uint64_t) + most;
}

void leadWithFirstWorkItem(Unit &unit, ArrayRef<CallInst *> forks) {
  Function &kernel = *unit.entry;
  LLVMContext &context = kernel.getContext();
  isolateEntry(kernel);
  IRBuilder<> builder(kernel.getEntryBlock().getTerminator());
  Value *mailbox = allocateForTeam(unit, builder, mailboxBytes(forks), Align(8));
  Value *isFirst =
      builder.CreateIsNull(emitCall(builder, primitive::workItem, builder.getInt32Ty()));

  BasicBlock *round = BasicBlock::Create(context, "round", &kernel);
  BasicBlock *meet = BasicBlock::Create(context, "meet", &kernel);
  BasicBlock *join = BasicBlock::Create(context, "join", &kernel);
  BasicBlock *end = BasicBlock::Create(context, "end", &kernel);
  builder.SetInsertPoint(meet);
  emitGroupBarrier(builder);
  Value *announced = builder.CreateLoad(builder.getInt32Ty(), mailbox);
  SwitchInst *regions = builder.CreateSwitch(announced, end);
  SmallVector<uint32_t> states;
  SmallVector<CallInst *> stops;
  for (CallInst *fork : forks) {
    states.push_back(threadDone + 1 + states.size());
    Instruction *next = fork->getNextNode();
    builder.SetInsertPoint(BasicBlock::Create(context, "region", &kernel));
    regions->addCase(builder.getInt32(states.back()), builder.GetInsertBlock());
    moveFork(fork, builder, mailbox);
    builder.CreateBr(join);
    stops.push_back(cast<CallInst>(next->getPrevNode()));
  }

  const StateMachine machine =
      makeStateMachine(kernel, saveLiveValues(kernel, stops, /*entryRunsAgain=*/true), states);
  builder.SetInsertPoint(&kernel.getEntryBlock());
  builder.CreateBr(round);
  builder.SetInsertPoint(round);
  PHINode *state = builder.CreatePHI(builder.getInt32Ty(), 2);
  state->addIncoming(builder.getInt32(threadStarts), &kernel.getEntryBlock());
  state->addIncoming(announced, join);
  machine.dispatch->setCondition(state);
  builder.CreateCondBr(isFirst, machine.dispatch->getParent(), meet);
  builder.SetInsertPoint(machine.nextState->getParent());
  builder.CreateStore(machine.nextState, mailbox);
  builder.CreateBr(meet);
  builder.SetInsertPoint(join);
  emitGroupBarrier(builder);
  builder.CreateBr(round);
  builder.SetInsertPoint(end);
  builder.CreateRetVoid();
}

void idleOtherWorkItems(Function &kernel) {
  BasicBlock *body = isolateEntry(kernel);
  BasicBlock *idle = BasicBlock::Create(kernel.getContext(), "idle", &kernel);
  kernel.getEntryBlock().getTerminator()->eraseFromParent();
  IRBuilder<> builder(&kernel.getEntryBlock());
  builder.CreateCondBr(
      builder.CreateIsNull(emitCall(builder, primitive::workItem, builder.getInt32Ty())), body,
      idle);
  builder.SetInsertPoint(idle);
  builder.CreateRetVoid();
}

void shareOutSerialPart(Unit &unit, ArrayRef<CallInst *> forks) {
  if (forks.empty()) {
    if (unit.variant.maxThreads > 1)
      idleOtherWorkItems(*unit.entry);
  } else if (const auto reads = sharedReads(unit)) {
    unit.mode = "SPMD";
    repeatSerialPart(forks, *reads);
  } else {
    unit.mode = "generic";
    leadWithFirstWorkItem(unit, forks);
  }
}

void eraseCalls(ArrayRef<CallInst *> calls) {
  for (CallInst *call : calls)
    call->eraseFromParent();
}

} // namespace

void lowerForks(Unit &unit) {
  Module &module = *unit.module;
  passAsParameters(module, {primitive::threadNumber, primitive::teamSize, primitive::teamNumber},
                   [&unit](const Function &function) { return &function == unit.entry; });
  // No other thread of the team runs during the serial part.
  eraseCalls(callsIn(*unit.entry, primitive::yield));

  const SmallVector<CallInst *> forks = unit.forks();
  unit.mode = forks.empty() ? "serial" : "team in one work-item";
  if (unit.isGpu())
    shareOutSerialPart(unit, forks);
  eraseCalls(callsIn(*unit.entry, primitive::yield));
  for (CallInst *fork : forks)
    (unit.isGpu() ? runRegionOnGpu : runRegionOnCpu)(unit, fork);
  unit.run("globaldce");

  eraseCalls(callsTo(module, primitive::regionSize));
  IRBuilder<> builder(module.getContext());
  for (CallInst *barrier : callsTo(module, primitive::barrier)) {
    builder.SetInsertPoint(barrier);
    emitGroupBarrier(builder);
    barrier->eraseFromParent();
  }
  // What is left picks the area in which the serial part's callees keep large locals.
  for (CallInst *thread : callsTo(module, primitive::threadNumber)) {
    builder.SetInsertPoint(thread);
    replaceInstruction(thread, unit.isGpu()
                                   ? emitCall(builder, primitive::workItem, thread->getType())
                                   : cast<Value>(builder.getInt32(0)));
  }
  for (CallInst *size : callsTo(module, primitive::teamSize))
    replaceInstruction(size, builder.getInt32(1));
  placeTeamVariables(unit);
  resolveAreas(unit);
}

} // namespace ompspirv
