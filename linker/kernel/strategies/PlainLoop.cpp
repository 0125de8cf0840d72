// A region that cannot tell how many threads it has gets one, which leaves a loop that LLVM can
// vectorise.
#include "kernel/regions/Threads.h"

namespace ompspirv {

const RegionStrategy strategy::plainLoop{
    .shape = Shape::Cpu,
    .words = "a plain loop",
    .object =
        [](const Unit &, CallInst &fork) {
          const Objection objection = objectToNamedThreads(fork);
          return objection ? objection : objectToYields(fork);
        },
    .carryOut =
        [](Unit &, IRBuilderBase &builder, CallInst &fork) {
          runThread(builder, fork, {builder.getInt32(0), builder.getInt32(1), builder.getInt32(1)});
        },
    .isOneLoop = true};

} // namespace ompspirv
