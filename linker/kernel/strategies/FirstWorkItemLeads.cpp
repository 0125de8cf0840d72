// The general path on a GPU, often called generic mode. The first work-item runs the serial part
// from fork to fork, and announces each region. All meet at the same two barriers round every
// region, since OpenCL does not let work-items meet at different ones.
#include "kernel/memory/Memory.h"
#include "kernel/regions/Suspension.h"
#include "kernel/regions/Threads.h"

namespace ompspirv {
namespace {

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
  emitCall(sender, primitive::yield);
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

void leadWithFirstWorkItem(Unit &unit) {
  const SmallVector<CallInst *> forks = unit.forks();
  Function &kernel = *unit.entry;
  LLVMContext &context = kernel.getContext();
  isolateEntry(kernel);
  IRBuilder<> builder(kernel.getEntryBlock().getTerminator());
  Value *mailbox = allocateForTeam(unit, builder, mailboxBytes(forks), Align(8));
  Value *isFirst = builder.CreateIsNull(emitCall(builder, primitive::workItem));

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
  for (CallInst *stop : stops)
    stop->eraseFromParent();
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

} // namespace

const TeamStrategy strategy::firstWorkItemLeads{
    Shape::Gpu, "one thread runs the code outside parallel regions, while the others wait", nullptr,
    nullptr, leadWithFirstWorkItem};

} // namespace ompspirv
