#include "kernel/regions/Lanes.h"

#include "kernel/analysis/Sharing.h"
#include "kernel/memory/Memory.h"

namespace ompspirv {
namespace {

/// No more fits every work-item of a group, and what does not fit is placed by the thread's number.
uint64_t privateBytes(const Unit &unit, const SetVector<AllocaInst *> &shared) {
  uint64_t bytes = 0;
  for (AllocaInst *local : instructionsOf<AllocaInst>(*unit.module))
    bytes += shared.contains(local) ? 0 : sizeOf(*local);
  return bytes;
}

} // namespace

Objection objectToPacking(Unit &unit) {
  Module &module = *unit.module;
  if (!callsTo(module, primitive::yield).empty())
    return "a thread may wait for a lock or a flag";
  if (unit.reads(LaunchField::Stacks))
    return "it has recursion or an array of variable length";
  if (!callsTo(module, primitive::teamVariable).empty() ||
      !callsTo(module, primitive::dynamicTeamMemory).empty())
    return "it declares team memory";
  const SetVector<AllocaInst *> shared = findSharedLocals(unit);
  if (privateBytes(unit, shared) > privateBudget(unit, usualTeamThreads) ||
      any_of(shared, [&](const AllocaInst *local) { return local->getFunction() != unit.entry; }))
    return "its local variables do not fit private memory";
  // The group's teams wait for each other there, so none may have left.
  const SmallVector<CallInst *> meetings = callsTo(module, primitive::teamsMeet);
  if (!meetings.empty() && unit.reads(LaunchField::Messages))
    return "it has a reduction over teams, and may print or fail";
  if (any_of(meetings, [&](const CallInst *each) { return each->getFunction() != unit.entry; }))
    return "";
  return std::nullopt;
}

Objection objectToRepeating(const Unit &unit, Function &function) {
  const SetVector<AllocaInst *> shared = findSharedLocals(unit);
  const auto mayBePrivate = [&](const Value *operand) {
    SmallVector<const Value *> objects;
    if (operand->getType()->isPointerTy())
      getUnderlyingObjects(operand, objects, nullptr, /*MaxLookup=*/0);
    return any_of(objects, [&](const Value *object) {
      return isa<AllocaInst>(object) &&
             !shared.contains(const_cast<AllocaInst *>(cast<AllocaInst>(object)));
    });
  };
  // Only the first lane's copy of the variable would change.
  constexpr const char *objection = "a call or a pointer may change one of its local variables";
  if (any_of(localsOf(function),
             [&](AllocaInst *local) { return !shared.contains(local) && isCaptured(local); }))
    return objection;
  for (const Instruction *write : SerialAccesses(unit, function).writes) {
    const auto *block = dyn_cast<MemIntrinsic>(write);
    if (block != nullptr ? mayBePrivate(block->getRawDest())
                         : any_of(write->operand_values(), mayBePrivate))
      return objection;
  }
  return std::nullopt;
}

Value *emitLaneService(Unit &unit, IRBuilderBase &builder, const KnownFunction &service,
                       ArrayRef<Value *> arguments) {
  Instruction *next = &*builder.GetInsertPoint();
  CallInst *call = emitCall(builder, unit.extractor.import(service), arguments);
  const WeakTrackingVH result(call->getType()->isVoidTy() ? nullptr : builder.CreateFreeze(call));
  inlineCall(call);
  builder.SetInsertPoint(next);
  return result != nullptr ? cast<Instruction>(result)->getOperand(0) : nullptr;
}

Value *emitLane(IRBuilderBase &builder, Value *lanes) {
  return builder.CreateAnd(emitCall(builder, primitive::workItem),
                           builder.CreateSub(lanes, builder.getInt32(1)));
}

Value *allocateForPackedTeam(Unit &unit, IRBuilderBase &builder, uint64_t bytes, Align alignment) {
  // Whole words, since a narrow atomic works on the word round it.
  const uint64_t stride = alignTo(bytes, std::max(alignment, Align(4)));
  Value *all = allocateForTeam(unit, builder, stride * unit.plan.mostTeamsInGroup, alignment);
  Value *team = builder.CreateUDiv(emitCall(builder, primitive::workItem), unit.plan.lanes);
  return builder.CreateInBoundsPtrAdd(
      all,
      builder.CreateZExt(builder.CreateMul(team, builder.getInt32(stride)), builder.getInt64Ty()));
}

void packTeams(Unit &unit, IRBuilderBase &builder, Value *lanes, TeamLayout layout,
               bool obeysOneTeam) {
  Module &module = *unit.module;
  const bool isRoomy =
      privateBytes(unit, findSharedLocals(unit)) <= privateBudget(unit, maxTeamThreads);
  unit.variant.teamLayout = layout;
  unit.variant.maxThreads =
      layout == TeamLayout::FewLanesOrGroup && isRoomy ? maxTeamThreads : usualTeamThreads;
  unit.variant.preferredThreads = 0;
  unit.plan.lanes = lanes;

  // The builder may stand at one of the calls that are about to go.
  BasicBlock *start = builder.GetInsertBlock();
  start->splitBasicBlock(builder.GetInsertPoint());
  builder.SetInsertPoint(start->getTerminator());
  const SmallVector<CallInst *> numbers = callsTo(module, primitive::teamNumber);
  const SmallVector<CallInst *> counts = unit.readsOf(LaunchField::Teams);
  Value *obeys = builder.getInt1(obeysOneTeam);
  Value *number = emitLaneService(unit, builder, service::packedTeamNumber, {lanes, obeys});
  Value *count = emitLaneService(unit, builder, service::packedTeamCount, {lanes, obeys});
  for (CallInst *call : numbers)
    replaceInstruction(call, number);
  for (CallInst *call : counts)
    replaceInstruction(call, count);
  for (CallInst *call : callsTo(module, primitive::teamLanes))
    replaceInstruction(call, lanes);
  for (CallInst *call : callsTo(module, primitive::teamsInGroup))
    replaceInstruction(
        call, builder.CreateUDiv(
                  builder.CreateTrunc(emitField(builder, LaunchField::Threads), lanes->getType()),
                  lanes));
}

} // namespace ompspirv
