// Without barriers, the work-items that a region has no thread for can simply skip it.
#include "kernel/regions/Threads.h"

namespace ompspirv {

const RegionStrategy strategy::partOfGroup{
    Shape::Gpu, "each thread is a GPU thread, and the team's others idle",
    [](const Unit &unit, CallInst &fork) {
      const Objection objection = objectToUnevenWaits(unit, fork);
      return objection ? objection : objectToBarriers(fork);
    },
    [](Unit &unit, IRBuilderBase &builder, CallInst &fork) {
      runWithScheduler(unit, builder, fork, service::runTogether);
    }};

} // namespace ompspirv
