#pragma once

#include "backends/Backend.h"
#include "backends/opencl/Api.h"

namespace ompspirv::opencl {

/// Adds the platform's devices, or the reason why each is of no use.
void findDevices(cl_platform_id platform, Findings &findings);

} // namespace ompspirv::opencl
