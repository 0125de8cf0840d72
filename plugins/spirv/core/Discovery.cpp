#include "core/Discovery.h"

#include "backends/Backends.h"
#include "common/Error.h"
#include "common/Settings.h"

#include <algorithm>
#include <cstring>

namespace ompspirv {
namespace {

bool containsInAnyCase(const std::string &text, const std::string &part) {
  return strcasestr(text.c_str(), part.c_str()) != nullptr;
}

class Chooser {
public:
  explicit Chooser(const Options &options) : options(options) {}

  void consider(const Driver &driver) {
    if (const std::string reason = reasonNotToLoad(driver); !reason.empty()) {
      skip(driver.label, "not loaded, since " + reason);
      return;
    }
    try {
      add(driver.load());
    } catch (const Error &error) {
      skip(driver.label, error.what());
    }
  }

  Findings finish() && {
    if (cpusAreWanted())
      std::ranges::move(cpus, std::back_inserter(gpus));
    else
      for (const FoundDevice &cpu : cpus)
        skip(cpu.info, gpuPreferred());
    return {std::move(gpus), std::move(skipped)};
  }

private:
  [[nodiscard]] bool cpusAreWanted() const {
    return options.deviceType.empty() ? gpus.empty() : options.deviceType != "gpu";
  }

  [[nodiscard]] std::string wrongType() const {
    return concat(settings::deviceType.name, " is ", options.deviceType);
  }

  static std::string gpuPreferred() {
    return concat("there is a GPU. Set ", settings::deviceType.name, " to cpu or all to use it");
  }

  [[nodiscard]] std::string cpuTaken(const std::string &platform) const {
    return concat(cpus.front().info.platform, " already drives the CPU. Set ",
                  settings::device.name, "='", platform, "' to use it instead");
  }

  [[nodiscard]] std::string reasonNotToLoad(const Driver &driver) const {
    if (driver.devices == Driver::Devices::Gpus && options.deviceType == "cpu")
      return wrongType();
    if (driver.devices != Driver::Devices::Cpus)
      return {};
    if (!cpusAreWanted())
      return options.deviceType.empty() ? gpuPreferred() : wrongType();
    return cpus.empty() ? "" : cpuTaken(driver.platform);
  }

  void add(Findings found) {
    std::ranges::move(found.skipped, std::back_inserter(skipped));
    // Within one driver, equal addresses are tiles of a card, and several CPUs were asked for.
    const size_t earlierGpus = gpus.size();
    const bool cpuIsTaken = !cpus.empty();
    for (FoundDevice &device : found.devices) {
      const DeviceInfo &info = device.info;
      const auto earlier = std::span(gpus).first(earlierGpus);
      const auto twin = std::ranges::find_if(earlier, [&](const FoundDevice &other) {
        return other.info.uid == info.uid ||
               (!info.pciAddress.empty() && other.info.pciAddress == info.pciAddress);
      });
      if (!containsInAnyCase(info.name, options.deviceText) &&
          !containsInAnyCase(info.platform, options.deviceText))
        skip(info, concat("its names do not contain ", settings::device.name, "='",
                          options.deviceText, "'"));
      else if (options.deviceType == (info.isGpu ? "cpu" : "gpu"))
        skip(info, wrongType());
      else if (info.isGpu && twin != earlier.end())
        skip(info, concat("it is already listed under ", twin->info.backend, ". Set ",
                          settings::plugin.name, "=", info.backend, " to use it this way"));
      else if (!info.isGpu && cpuIsTaken)
        skip(info, cpuTaken(info.platform));
      else
        (info.isGpu ? gpus : cpus).push_back(std::move(device));
    }
  }

  void skip(const std::string &label, const std::string &reason) {
    skipped.push_back(concat(label, ": ", reason));
  }

  void skip(const DeviceInfo &info, const std::string &reason) {
    skip(concat(info.name, " (", info.platform, ")"), reason);
  }

  const Options &options;
  std::vector<FoundDevice> gpus;
  std::vector<FoundDevice> cpus;
  std::vector<std::string> skipped;
};

} // namespace

std::vector<Driver> installedDrivers(const Options &options) {
  std::vector<Driver> drivers;
  const auto add = [&](const char *backend, auto listDrivers) {
    if (options.backend.empty() || options.backend == backend)
      std::ranges::move(listDrivers(options), std::back_inserter(drivers));
  };
#define ADD(name, listDrivers) add(name, listDrivers);
  OMP_SPIRV_BACKENDS(ADD)
#undef ADD
  return drivers;
}

Findings chooseDevices(const std::vector<Driver> &drivers, const Options &options) {
  // The first CPU driver with a usable device wins, so one that the user named goes first.
  const auto roundOf = [&](const Driver &driver) {
    if (driver.devices != Driver::Devices::Cpus)
      return 0;
    return containsInAnyCase(driver.platform, options.deviceText) ? 1 : 2;
  };
  Chooser chooser(options);
  for (const int round : {0, 1, 2})
    for (const Driver &driver : drivers)
      if (roundOf(driver) == round)
        chooser.consider(driver);
  return std::move(chooser).finish();
}

} // namespace ompspirv
