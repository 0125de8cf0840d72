#pragma once

#include "host/Device.h"

namespace ompspirv {

/// Maps a target region's data, runs its kernel and unmaps the data. Returns when all is done.
void runRegion(Device &device, const Device::Kernel &kernel, const KernelArguments &arguments,
               const MapClauses &clauses, int32_t deviceCount);

} // namespace ompspirv
