#pragma once

#include "backends/Backend.h"
#include "backends/level_zero/Api.h"

namespace ompspirv::level_zero {

/// Starts the loader and lists the GPUs of all its drivers, or their tiles.
Findings findDevices(const LevelZeroApi &api, bool subDevices);

} // namespace ompspirv::level_zero
