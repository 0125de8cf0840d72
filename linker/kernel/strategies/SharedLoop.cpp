// A region that cannot tell how many threads it has gets all that the group has. Earlier passes
// have used that freedom: its iterations overlap, and run in the order that suits memory.
#include "kernel/regions/Threads.h"

namespace ompspirv {

const RegionStrategy strategy::sharedLoop{
    Shape::Gpu, "a loop whose iterations go to neighbouring GPU threads",
    [](const Unit &unit, CallInst &fork) {
      const Objection objection = objectToNamedThreads(fork);
      return objection ? objection : objectToUnevenWaits(unit, fork);
    },
    runOnWholeGroup};

} // namespace ompspirv
