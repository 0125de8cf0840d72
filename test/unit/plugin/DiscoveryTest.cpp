#include "core/Discovery.h"
#include "common/Error.h"

#include <gmock/gmock.h>

namespace ompspirv {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class DiscoveryTest : public testing::Test {
protected:
  using enum Driver::Devices;

  /// Devices are named after their platform and PCI address.
  void install(const char *platform, Driver::Devices kind,
               const std::vector<std::string> &addresses) {
    drivers.push_back({platform, kind, platform, [=, this] {
                         loaded.emplace_back(platform);
                         if (addresses.empty())
                           throw Error("it finds nothing");
                         Findings found;
                         for (const std::string &address : addresses)
                           found.devices.push_back({{.name = platform + address,
                                                     .platform = platform,
                                                     .backend = platform,
                                                     .uid = platform + address,
                                                     .pciAddress = address,
                                                     .isGpu = kind == Gpus}});
                         return found;
                       }});
  }

  std::vector<std::string> chosen(const Options &options = {}) {
    loaded.clear();
    const Findings findings = chooseDevices(drivers, options);
    skipped = findings.skipped;
    std::vector<std::string> names;
    names.reserve(findings.devices.size());
    for (const FoundDevice &device : findings.devices)
      names.push_back(device.info.name);
    return names;
  }

  std::vector<Driver> drivers;
  std::vector<std::string> loaded;
  std::vector<std::string> skipped;
};

TEST_F(DiscoveryTest, GpusComeFirstAndThenNoCpuDriverIsLoaded) {
  install("pocl", Cpus, {""});
  install("cuda", Gpus, {"1", "2"});
  EXPECT_THAT(chosen(), ElementsAre("cuda1", "cuda2"));
  EXPECT_THAT(loaded, ElementsAre("cuda"));
  EXPECT_THAT(skipped, ElementsAre(HasSubstr("there is a GPU. Set LIBOMPTARGET_DEVICETYPE")));
  EXPECT_THAT(chosen({.deviceType = "all"}), ElementsAre("cuda1", "cuda2", "pocl"));
  EXPECT_THAT(chosen({.deviceType = "cpu"}), ElementsAre("pocl"));
  EXPECT_THAT(loaded, ElementsAre("pocl"));
}

TEST_F(DiscoveryTest, TheCpuIsListedOnceUnderTheFirstDriverThatWorks) {
  install("broken", Cpus, {});
  install("pocl", Cpus, {""});
  install("intel", Cpus, {""});
  EXPECT_THAT(chosen(), ElementsAre("pocl"));
  EXPECT_THAT(skipped,
              ElementsAre("broken: it finds nothing", HasSubstr("pocl already drives the CPU")));
  EXPECT_THAT(chosen({.deviceType = "gpu"}), ElementsAre());
}

TEST_F(DiscoveryTest, TheFilterComesBeforeTheChoiceAndIgnoresCase) {
  install("cuda", Gpus, {"1"});
  install("pocl", Cpus, {""});
  install("intel", Cpus, {""});
  EXPECT_THAT(chosen({.deviceText = "InTeL"}), ElementsAre("intel"));
  EXPECT_THAT(loaded, ElementsAre("cuda", "intel"));
  EXPECT_THAT(chosen({.deviceText = "absent"}), ElementsAre());
  EXPECT_THAT(skipped, testing::AllOf(testing::SizeIs(3), testing::Each(HasSubstr("'absent'"))));
}

TEST_F(DiscoveryTest, ACardIsListedOnceButEachOfItsTilesCounts) {
  install("level_zero", Gpus, {"1", "1"});
  install("opencl", Gpus, {"1", "2"});
  EXPECT_THAT(chosen(), ElementsAre("level_zero1", "level_zero1", "opencl2"));
  EXPECT_THAT(skipped, ElementsAre(HasSubstr("already listed under level_zero")));
}

} // namespace
} // namespace ompspirv
