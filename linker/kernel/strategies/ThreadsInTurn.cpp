// Threads that never wait for each other can each run to the end before the next starts.
#include "kernel/regions/Threads.h"

namespace ompspirv {

const RegionStrategy strategy::threadsInTurn{
    Shape::Cpu, "its threads run one after another",
    [](const Unit &, CallInst &fork) {
      const Objection objection = objectToYields(fork);
      return objection ? objection : objectToBarriers(fork);
    },
    [](Unit &unit, IRBuilderBase &builder, CallInst &fork) {
      runWithScheduler(unit, builder, fork, service::runInTurn);
    }};

} // namespace ompspirv
