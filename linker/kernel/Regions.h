// Running one region's threads. A fork's arguments include the primitives for the thread's number
// and the team's size, for which these functions substitute.
#pragma once

#include "kernel/Unit.h"

namespace ompspirv {

/// Replaces the fork by code that runs all threads in turn.
void runRegionOnCpu(Unit &unit, CallInst *fork);
/// Replaces the fork, which all work-items must reach, by code that runs a thread on each.
void runRegionOnGpu(Unit &unit, CallInst *fork);

} // namespace ompspirv
