// The back ends, in the order of preference for a device that several of them reach.
#pragma once

#include "backends/Backend.h"
#include "core/Options.h"

// X(its name in LIBOMPTARGET_PLUGIN, the function in its Drivers.cpp)
#define OMP_SPIRV_BACKENDS(X)                                                                      \
  X("cuda", cudaDrivers)                                                                           \
  X("amd", amdDrivers)                                                                             \
  X("level_zero", levelZeroDrivers)                                                                \
  X("opencl", openClDrivers)

namespace ompspirv {

#define DECLARE(name, listDrivers) std::vector<Driver> listDrivers(const Options &options);
OMP_SPIRV_BACKENDS(DECLARE)
#undef DECLARE

Driver openClDriver(const std::string &library);

} // namespace ompspirv
