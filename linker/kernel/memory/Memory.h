// Room outside private memory. Each call reserves more, and gives the address.
#pragma once

#include "kernel/Unit.h"

namespace ompspirv {

/// What every GPU gives a group without being asked specially.
inline constexpr uint64_t localMemoryBudget = 48 << 10;

/// Where there are gangs, a team's area has this much to spare at each end, for the lanes of a
/// vector that do not take part.
inline constexpr uint64_t gangMarginBytes = maxLanes * sizeof(uint64_t);

/// The first address from `room` on that has the alignment.
Value *emitRoundedUp(IRBuilderBase &builder, Value *room, Align alignment);

/// Local memory in the GPU shape while that lasts, else the team's area.
Value *allocateForTeam(Unit &unit, IRBuilderBase &builder, uint64_t bytes, Align alignment);
/// These two give the offset in each team's area, and in each thread's.
uint64_t reserveForTeam(Unit &unit, uint64_t bytes, Align alignment);
uint64_t reserveForThreads(Unit &unit, uint64_t bytes, Align alignment);
Value *emitThreadAddress(IRBuilderBase &builder, Value *thread, uint64_t offset);

/// Finds room for each team variable that has none yet.
void placeTeamVariables(Unit &unit);

/// Once nothing more will be reserved: computes the areas' addresses from the launch's fields.
void resolveAreas(Unit &unit);

} // namespace ompspirv
