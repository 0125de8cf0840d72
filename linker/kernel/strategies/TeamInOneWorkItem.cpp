// On a CPU one work-item runs the serial part as it is, and all the threads of each region.
#include "kernel/Plan.h"

namespace ompspirv {

const TeamStrategy strategy::teamInOneWorkItem{Shape::Cpu, "each team runs on one core"};

} // namespace ompspirv
