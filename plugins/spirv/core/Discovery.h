#pragma once

#include "backends/Backend.h"
#include "core/Options.h"

namespace ompspirv {

/// The drivers of the back ends that the options allow, the preferred ones first.
std::vector<Driver> installedDrivers(const Options &options);

/// GPUs if there are any, else CPUs, and each physical device once. Loads only the drivers that
/// can change the answer.
Findings chooseDevices(const std::vector<Driver> &drivers, const Options &options);

} // namespace ompspirv
