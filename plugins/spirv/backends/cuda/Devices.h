#pragma once

#include "backends/Backend.h"
#include "backends/cuda/Api.h"

namespace ompspirv::cuda {

/// Starts the driver and lists its cards.
Findings findDevices(const CudaApi &api);

} // namespace ompspirv::cuda
