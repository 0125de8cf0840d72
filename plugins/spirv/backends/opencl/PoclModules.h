#pragma once

#include "backends/Backend.h"

namespace ompspirv::opencl {

/// Judged by the device modules that lie beside PoCL's library, without loading it.
Driver::Devices devicesOfPocl(const std::string &library);

} // namespace ompspirv::opencl
