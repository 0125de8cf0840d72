#include "backends/cuda/Devices.h"

namespace ompspirv {

std::vector<Driver> cudaDrivers() {
  return {{.label = "CUDA", .devices = Driver::Devices::Gpus, .load = [] {
             return cuda::findDevices(cuda::CudaApi::load());
           }}};
}

} // namespace ompspirv
