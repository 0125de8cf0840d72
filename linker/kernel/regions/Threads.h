// What the strategies for regions share. A fork's arguments include the primitives for the thread's
// number and the team's size, for which these functions substitute.
#pragma once

#include "kernel/Unit.h"

namespace ompspirv {

/// The values of the primitives `threadNumber`, `teamSize` and `lanesInStep`.
struct ThreadPlace {
  Value *thread;
  Value *teamSize;
  Value *lanesInStep;
};

/// Inlines the region for one thread.
void runThread(IRBuilderBase &builder, const CallInst &fork, ThreadPlace place);
/// A thread for each work-item, with the group's own barriers.
void runOnWholeGroup(Unit &unit, IRBuilderBase &builder, CallInst &fork);

/// Inlines one of the runtime's schedulers, whose each step runs one thread from start to end.
void runWithScheduler(Unit &unit, IRBuilderBase &builder, CallInst &fork,
                      const KnownFunction &scheduler);
/// The same, but a step runs a thread only up to its next wait.
void resumeWithScheduler(Unit &unit, IRBuilderBase &builder, CallInst &fork,
                         const KnownFunction &scheduler);

/// How many threads a region gets that asks for `request`.
Value *emitTeamSize(Unit &unit, IRBuilderBase &builder, Value *request);
void emitGroupBarrier(IRBuilderBase &builder);

Objection objectToNamedThreads(const CallInst &fork);
Objection objectToBarriers(const CallInst &fork);
Objection objectToYields(const CallInst &fork);
/// A group's barrier hangs unless every work-item reaches it.
Objection objectToUnevenWaits(const Unit &unit, const CallInst &fork);
/// Whether a thread that fails ends its work-item, which the group's barriers then do without.
bool threadsCanLeave(const Unit &unit);

} // namespace ompspirv
