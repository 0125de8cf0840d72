// The general path on a CPU. Each thread runs to its next wait, and saves what it needs to go on
// from there.
#include "kernel/regions/Threads.h"

namespace ompspirv {

const RegionStrategy strategy::resumedInTurn{
    Shape::Cpu, "its threads take turns, each up to its next wait", nullptr,
    [](Unit &unit, IRBuilderBase &builder, CallInst &fork) {
      resumeWithScheduler(unit, builder, fork, service::resumeInTurn);
    }};

} // namespace ompspirv
