// The general path on a GPU. Each thread runs to its next wait, and then all work-items meet at
// one barrier, so that none can starve another.
#include "kernel/regions/Threads.h"

namespace ompspirv {

const RegionStrategy strategy::resumedTogether{
    Shape::Gpu, "its threads run in rounds, each up to its next wait", nullptr,
    [](Unit &unit, IRBuilderBase &builder, CallInst &fork) {
      unit.wouldGainFromWarps = true;
      resumeWithScheduler(unit, builder, fork, service::resumeTogether);
    }};

} // namespace ompspirv
