#pragma once

#include "backends/Backend.h"
#include "backends/amd/Api.h"

namespace ompspirv::amd {

/// Starts the driver and lists its cards.
Findings findDevices(const HipApi &api);

} // namespace ompspirv::amd
