#pragma once

#include "host/devices/OffloadDevice.h"
#include "host/mapping/Items.h"

#include <string>

namespace ompspirv {

/// A line to follow the error of a kernel that failed, or nothing. The usual cause of a fault on a
/// device is a pointer that the program forgot to map, so the line names those that the kernel got.
std::string describeUnmappedPointers(OffloadDevice &device, std::span<const Item> items);

/// The same for a kernel that crashed on a CPU, where a host pointer is not wrong by itself, but
/// still the likely cause. `namesNull` adds the pointers that are null.
std::string describePointersOfCrash(OffloadDevice &device, std::span<const Item> items,
                                    bool namesNull);

} // namespace ompspirv
