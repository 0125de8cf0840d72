#pragma once

#include "host/devices/OffloadDevice.h"
#include "host/mapping/Items.h"

namespace ompspirv {

/// Whether this launch leaves the host nothing to see: it prints nothing, and touches no memory
/// that the program can load or store without a directive. Only such a launch may stay queued.
/// `arguments` has a word for each item that is a kernel parameter.
bool isUnobservable(OffloadDevice &device, const OffloadDevice::RegionKernel &kernel,
                    std::span<const Item> items, std::span<const uint64_t> arguments);

} // namespace ompspirv
