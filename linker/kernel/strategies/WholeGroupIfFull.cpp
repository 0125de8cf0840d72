// The group's barriers serve only a team that fills the group. A region that may or may not is
// there in both forms.
#include "kernel/regions/Threads.h"

namespace ompspirv {
namespace {

void chooseAtRunTime(Unit &unit, IRBuilderBase &builder, CallInst &fork) {
  Value *size = emitTeamSize(unit, builder, ForkSize(&fork).request);
  Instruction *fills = nullptr;
  Instruction *fallsShort = nullptr;
  SplitBlockAndInsertIfThenElse(
      builder.CreateICmpEQ(size, emitTeamSize(unit, builder, builder.getInt32(0))), &fork, &fills,
      &fallsShort);
  builder.SetInsertPoint(fills);
  runOnWholeGroup(unit, builder, fork);
  builder.SetInsertPoint(fallsShort);
  resumeWithScheduler(unit, builder, fork, service::resumeTogether);
}

} // namespace

const RegionStrategy strategy::wholeGroupIfFull{
    Shape::Gpu, "the GPU's own barriers if it has all the team's threads, and slower ones if not",
    [](const Unit &unit, CallInst &fork) { return objectToUnevenWaits(unit, fork); },
    chooseAtRunTime};

} // namespace ompspirv
