#pragma once

#include "host/devices/OffloadDevice.h"

namespace ompspirv {

/// Maps a target region's data, runs its kernel and unmaps the data. Returns when all is done,
/// unless the caller lets the region stay queued and nothing else could tell.
void runRegion(OffloadDevice &device, const OffloadDevice::RegionKernel &kernel,
               const KernelArguments &arguments, const MapClauses &clauses, int32_t deviceCount,
               bool mayStayQueued);

} // namespace ompspirv
