// What the strategies share that put several teams in one group. Each team is then a few
// neighbouring work-items, its lanes, and all of them run its serial part.
#pragma once

#include "kernel/Unit.h"

namespace ompspirv {

/// What rules out more than one team in a group, whatever their size.
Objection objectToPacking(Unit &unit);
/// What rules out that several lanes run `function` side by side, with one of them writing for all.
Objection objectToRepeating(const Unit &unit, Function &function);

/// Calls a service of deviceRTL/Lanes.cpp, and inlines it. The builder stays before the same
/// instruction.
Value *emitLaneService(Unit &unit, IRBuilderBase &builder, const KnownFunction &service,
                       ArrayRef<Value *> arguments);
Value *emitLane(IRBuilderBase &builder, Value *lanes);
/// Room for each team of the group. Gives that of the team at the builder.
Value *allocateForPackedTeam(Unit &unit, IRBuilderBase &builder, uint64_t bytes, Align alignment);

/// Numbers the teams for `lanes` work-items each, which the builder stands after. With
/// `obeysOneTeam`, a launch that asks for one team runs only one.
void packTeams(Unit &unit, IRBuilderBase &builder, Value *lanes, TeamLayout layout,
               bool obeysOneTeam);

/// Lets only the first lane carry out the serial part's writes to shared memory, and has the lanes
/// wait for each other where one could otherwise overtake.
void guardSerialPart(Unit &unit, const KnownFunction &wait);

} // namespace ompspirv
