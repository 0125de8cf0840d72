#pragma once

#include "kernel/Unit.h"

namespace ompspirv {

/// Has a launch of a kernel without `teams` fill the device, and the teams share its regions'
/// loops.
void spreadLoops(Unit &unit);

} // namespace ompspirv
