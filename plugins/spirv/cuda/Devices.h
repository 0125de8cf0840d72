#pragma once

#include "Backend.h"
#include "cuda/Api.h"

namespace ompspirv::cuda {

/// Starts the driver and lists its cards.
Findings findDevices(const Api &api);

} // namespace ompspirv::cuda
