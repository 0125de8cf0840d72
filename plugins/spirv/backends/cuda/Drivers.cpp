#include "backends/Backends.h"
#include "backends/cuda/Devices.h"

namespace ompspirv {

std::vector<Driver> cudaDrivers(const Options & /*options*/) {
  return {{.label = "CUDA", .devices = Driver::Devices::Gpus, .load = [] {
             return cuda::findDevices(cuda::CudaApi::load());
           }}};
}

} // namespace ompspirv
