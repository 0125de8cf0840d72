#include "backends/Backends.h"
#include "backends/level_zero/Devices.h"
#include "os/SharedLibrary.h"

#include <cstdlib>

namespace ompspirv {

std::vector<Driver> levelZeroDrivers(const Options &options) {
  const auto load = [subDevices = options.subDevices] {
    if (std::getenv("ZE_ENABLE_ALT_DRIVERS") == nullptr)
      requireGraphicsDeviceFile();
    return level_zero::findDevices(level_zero::LevelZeroApi::load(), subDevices);
  };
  return {{.label = "Level Zero", .devices = Driver::Devices::Gpus, .load = load}};
}

} // namespace ompspirv
