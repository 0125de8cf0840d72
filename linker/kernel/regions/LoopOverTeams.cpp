// Scratch memory is sized by the number of groups, so a kernel that uses any runs in a bounded
// number of them, and each takes one team after another.
#include "kernel/Unit.h"

namespace ompspirv {
namespace {

/// How many teams in a row a group takes, as a power of two. Neighbouring teams mostly use
/// neighbouring memory, which a CPU fetches ahead. Several such runs a group even out the work.
Value *emitRunLength(const Unit &unit, IRBuilderBase &builder, Value *teams, Value *groups) {
  // A reduction over teams counts on their being dealt out one at a time.
  if (unit.isGpu() || unit.reads(LaunchField::ReductionRecords))
    return builder.getInt32(1);
  Value *most = builder.CreateOr(builder.CreateLShr(builder.CreateUDiv(teams, groups), 3), 1);
  return builder.CreateLShr(
      builder.getInt32(1U << 31),
      builder.CreateBinaryIntrinsic(Intrinsic::ctlz, most, builder.getFalse()));
}

/// Gives the team's number.
Value *repeatBody(Unit &unit, IRBuilderBase &builder, Value *group) {
  Function &kernel = *unit.entry;
  BasicBlock *entry = &kernel.getEntryBlock();
  BasicBlock *body = entry->getSingleSuccessor();
  BasicBlock *finished = BasicBlock::Create(kernel.getContext(), "team.end", &kernel);
  BasicBlock *again = BasicBlock::Create(kernel.getContext(), "team.next", &kernel);
  BasicBlock *end = BasicBlock::Create(kernel.getContext(), "end", &kernel);
  for (ReturnInst *exit : instructionsOf<ReturnInst>(kernel))
    ReplaceInstWithInst(exit, BranchInst::Create(finished));

  Value *groups = emitCall(builder, primitive::groupCount);
  Value *teams = builder.CreateTrunc(emitField(builder, LaunchField::Teams), group->getType());
  Value *run = emitRunLength(unit, builder, teams, groups);
  Value *first = builder.CreateMul(group, run);
  builder.SetInsertPoint(body->begin());
  PHINode *team = builder.CreatePHI(group->getType(), 2, "team");
  builder.SetInsertPoint(finished);
  Value *one = builder.getInt32(1);
  Value *endsRun = builder.CreateIsNull(
      builder.CreateAnd(builder.CreateAdd(team, one), builder.CreateSub(run, one)));
  Value *step = builder.CreateSelect(
      endsRun, builder.CreateAdd(builder.CreateMul(builder.CreateSub(groups, one), run), one), one);
  builder.CreateCondBr(builder.CreateICmpUGT(builder.CreateSub(teams, team), step), again, end);
  builder.SetInsertPoint(again);
  // The next team reuses this one's memory.
  if (unit.isGpu() && unit.variant.maxThreads > 1)
    emitCall(builder, primitive::groupBarrier);
  team->addIncoming(first, entry);
  team->addIncoming(builder.CreateNUWAdd(team, step), again);
  builder.CreateBr(body);
  builder.SetInsertPoint(end);
  builder.CreateRetVoid();
  return team;
}

} // namespace

void loopOverTeams(Unit &unit) {
  // In the CPU shape a loop is also cheaper than the driver's dispatch of a group.
  unit.variant.loopsOverTeams = !unit.isGpu() || unit.needsFewGroups();
  isolateEntry(*unit.entry);
  IRBuilder<> builder(unit.entry->getEntryBlock().getTerminator());
  Value *team = emitCall(builder, primitive::groupNumber);
  // A kernel that forms its own teams has exactly as many `Teams` as groups.
  if (unit.variant.loopsOverTeams && unit.variant.teamLayout == TeamLayout::AsLaunched)
    team = repeatBody(unit, builder, team);
  for (CallInst *call : callsTo(*unit.module, primitive::teamNumber))
    replaceInstruction(call, team);
}

} // namespace ompspirv
