// Which OpenCL drivers are installed, and how each is loaded.
#include "backends/Backends.h"
#include "backends/opencl/Devices.h"
#include "backends/opencl/PoclCache.h"
#include "backends/opencl/PoclModules.h"
#include "backends/opencl/PoclThreads.h"
#include "common/BuiltInPath.h"
#include "common/Error.h"
#include "common/Settings.h"
#include "os/SharedLibrary.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace ompspirv {
namespace {

namespace fs = std::filesystem;

void addFromIcdFile(std::vector<std::string> &libraries, const fs::path &file) {
  std::string library;
  std::getline(std::ifstream(file), library);
  library.erase(library.find_last_not_of(" \t\r") + 1);
  if (!library.empty())
    libraries.push_back(library);
}

void addFromFolder(std::vector<std::string> &libraries, const fs::path &folder) {
  std::error_code absent;
  std::set<fs::path> files(fs::directory_iterator(folder, absent), {});
  for (const fs::path &file : files)
    if (file.extension() == ".icd")
      addFromIcdFile(libraries, file);
}

std::vector<std::string> installedLibraries() {
  std::vector<std::string> libraries;
  std::istringstream named(settings::icdFilenames.text().value_or(""));
  for (std::string library; std::getline(named, library, ':');)
    if (!library.empty())
      libraries.push_back(library);

  const fs::path system = "/etc/OpenCL/vendors";
  std::error_code absent;
  if (const std::optional<fs::path> vendors = settings::icdVendors.text(); !vendors) {
    const fs::path dependencies =
        settings::dependencies.text().value_or(builtInPath(OMP_SPIRV_DEPS));
    addFromFolder(libraries, dependencies / "pocl" / system.relative_path());
    addFromFolder(libraries, dependencies / "intel" / system.relative_path());
    addFromFolder(libraries, system);
  } else if (fs::is_directory(*vendors, absent)) {
    addFromFolder(libraries, *vendors);
  } else if (vendors->extension() == ".icd") {
    addFromIcdFile(libraries, fs::exists(*vendors, absent) ? *vendors : system / *vendors);
  } else {
    libraries.push_back(*vendors);
  }
  return libraries;
}

SharedLibrary openLibrary(const std::string &library) {
  try {
    return SharedLibrary(library, flagsForDriverWithLlvm());
  } catch (const Error &error) {
    if (std::string_view(error.what()).find("libstdc++") != std::string_view::npos)
      throw Error(error.what(), ". Source omp-spirv's env.sh, or put the folder with the "
                                "driver's own libstdc++ on LD_LIBRARY_PATH");
    throw Error(error.what(), ". Install the driver again, or remove its .icd file");
  }
}

Findings loadDriver(const std::string &library) {
  void *(*functionAddress)(const char *) = nullptr;
  const SharedLibrary opened = openLibrary(library);
  opened.requireOwnLlvm();
  opened.bind(functionAddress, "clGetExtensionFunctionAddress");
  if (Quirks::ofLibrary(library).has(Quirk::LetsThreadsShareCores))
    opencl::pinPoclThreads(reinterpret_cast<const void *>(functionAddress));
  const auto getPlatforms =
      reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(functionAddress("clIcdGetPlatformIDsKHR"));
  if (getPlatforms == nullptr)
    throw Error("it is not an installable OpenCL driver. Remove its .icd file");
  cl_uint count = 0;
  if (const cl_int code = getPlatforms(0, nullptr, &count); code != CL_PLATFORM_NOT_FOUND_KHR)
    opencl::check(code, "clIcdGetPlatformIDsKHR", library);
  if (count == 0)
    return {};
  std::vector<cl_platform_id> platforms(count);
  opencl::check(getPlatforms(count, platforms.data(), nullptr), "clIcdGetPlatformIDsKHR", library);

  Findings findings;
  for (cl_platform_id platform : platforms)
    opencl::findDevices(platform, findings);
  return findings;
}

} // namespace

Driver openClDriver(const std::string &library) {
  const Quirks quirks = Quirks::ofLibrary(library);
  const auto load = [library, quirks] {
    if (quirks.has(Quirk::TakesNoSpirv))
      throw Error("it takes no SPIR-V. NVIDIA cards run through the cuda back end");
    if (quirks.has(Quirk::NeedsGraphicsDeviceFile))
      requireGraphicsDeviceFile();
    if (quirks.has(Quirk::NeedsWritableCache))
      opencl::moveUnusablePoclCache();
    quirks.setVariables();
    Findings findings = loadDriver(library);
    if (findings.devices.empty() && findings.skipped.empty())
      throw Error("it finds no device. ",
                  quirks.has(Quirk::HidesDevices)
                      ? quirks.remedy(Quirk::HidesDevices) + ". " +
                            quirks.remedy(Quirk::HidesDoubles) + " for doubles"
                      : "Check that its hardware is there and that you may use it");
    return findings;
  };
  Driver driver{.label = "OpenCL driver " + library, .load = load};
  quirks.describe(driver);
  if (quirks.has(Quirk::HasModuleForEachDeviceKind))
    driver.devices = opencl::devicesOfPocl(library);
  return driver;
}

std::vector<Driver> openClDrivers(const Options & /*options*/) {
  std::vector<Driver> drivers;
  std::set<std::string> seen;
  for (const std::string &library : installedLibraries())
    if (seen.insert(library).second)
      drivers.push_back(openClDriver(library));
  if (drivers.empty())
    drivers.push_back({.label = "OpenCL", .load = []() -> Findings {
                         throw Error("no driver is installed. Install PoCL with scripts/setup, or "
                                     "name a driver in ",
                                     settings::icdVendors.name);
                       }});
  return drivers;
}

} // namespace ompspirv
