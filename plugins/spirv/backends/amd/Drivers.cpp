#include "backends/Backends.h"
#include "backends/amd/Devices.h"

namespace ompspirv {

std::vector<Driver> amdDrivers(const Options & /*options*/) {
  return {{.label = "ROCm", .devices = Driver::Devices::Gpus, .load = [] {
             return amd::findDevices(amd::HipApi::load());
           }}};
}

} // namespace ompspirv
