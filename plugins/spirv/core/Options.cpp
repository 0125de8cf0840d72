#include "core/Options.h"

#include "common/Error.h"
#include "common/Settings.h"
#include "os/UserFolders.h"

namespace ompspirv {
namespace {

std::optional<uint64_t> numberWithin(const Setting &setting, uint64_t least, uint64_t most) {
  const std::optional<int64_t> value = setting.number();
  if (!value)
    return std::nullopt;
  const auto number = static_cast<uint64_t>(*value);
  if (number < least || number > most)
    throw Error(setting.name, " is ", *value, ", but must be from ", least, " to ", most);
  return number;
}

std::string defaultCacheDirectory() {
  const std::string folder = userCacheFolder();
  return folder.empty() ? folder : folder + "/omp-spirv/kernels";
}

} // namespace

Options Options::fromEnvironment() {
  constexpr uint64_t oneGigabyte = uint64_t{1} << 30;
  Options options;
  options.backend = settings::plugin.choice().value_or("");
  if (options.backend == "spirv")
    options.backend.clear();
  else if (options.backend == "level0")
    options.backend = "level_zero";
  options.deviceText = settings::device.text().value_or("");
  options.deviceType = settings::deviceType.choice().value_or("");
  options.subDevices = settings::deviceLevel.choice() == "subdevice";
  if (const std::optional<std::string> shape = settings::shape.choice())
    options.shape = *shape == "cpu" ? Shape::Cpu : Shape::Gpu;
  if (const std::string debug = settings::debug.choice().value_or("auto"); debug != "auto")
    options.debugs = debug == "on";

  options.cacheDirectory = settings::cacheDirectory.text().value_or(defaultCacheDirectory());
  options.cacheBytes = numberWithin(settings::cacheSize, 0, INT64_MAX).value_or(options.cacheBytes);
  options.buildThreads = numberWithin(settings::buildThreads, 0, 1024);
  options.heapBytes = numberWithin(settings::heapSize, 0, maxHeapBytes).value_or(options.heapBytes);
  options.stackBytes = numberWithin(settings::stackSize, 1, oneGigabyte);
  options.printfBytes =
      numberWithin(settings::printfSize, 0, oneGigabyte).value_or(options.printfBytes);
  options.poolThreshold = numberWithin(settings::poolThreshold, 0, INT64_MAX);
  options.teams = static_cast<uint32_t>(numberWithin(settings::teams, 0, INT32_MAX).value_or(0));
  options.teamsThreadLimit =
      static_cast<uint32_t>(numberWithin(settings::teamsThreadLimit, 0, INT32_MAX).value_or(0));
  return options;
}

} // namespace ompspirv
