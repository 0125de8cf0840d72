#include "backends/Quirks.h"

#include "backends/DeviceIdentity.h"
#include "common/Settings.h"
#include "kernels/SpirvModule.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>

namespace ompspirv {

struct KnownDriver {
  std::array<std::string_view, 2> libraries; ///< How its files' names start.
  Driver::Devices devices;
  // These recognise its devices. Each counts if it is given.
  std::string_view platform;
  uint32_t gpuVendor = 0;
};

namespace {

constexpr KnownDriver pocl{{"libpocl"}, Driver::Devices::Unknown, "Portable Computing Language"};
constexpr KnownDriver poclCuda{{}, Driver::Devices::Gpus, pocl.platform, nvidiaPciVendor};
constexpr KnownDriver rusticl{{"libRusticlOpenCL"}, Driver::Devices::Unknown, "rusticl"};
constexpr KnownDriver intelCpu{{"libintelocl"}, Driver::Devices::Cpus, "Intel(R) OpenCL"};
constexpr KnownDriver intelGpu{
    {"libigdrcl", "libze_intel_gpu"}, Driver::Devices::Gpus, "", intelPciVendor};
constexpr KnownDriver nvidiaOpenCl{{"libnvidia-opencl"}, Driver::Devices::Gpus};
constexpr std::array knownDrivers{&pocl, &poclCuda, &rusticl, &intelCpu, &intelGpu, &nvidiaOpenCl};

struct QuirkRow {
  const KnownDriver *driver;
  Quirk quirk;
  const char *variable = nullptr;
  const char *value = nullptr;
};

using enum Quirk;
constexpr auto quirkTable = std::to_array<QuirkRow>({
    // Or it compiles a kernel again for each group size and for small and large grids, on its own
    // threads and without our cache.
    {&pocl, ReadsVariable, "POCL_WORK_GROUP_SPECIALIZATION", "0"},
    // Or it adds barriers of its own to loops, and its compiler can then recurse for ever.
    {&pocl, ReadsVariable, "POCL_FORCE_PARALLEL_OUTER_LOOP", "0"},
    // Its usual way to run a group's work-items miscompiles barriers in loops and branches.
    {&pocl, ReadsVariableForGpuShape, "POCL_WORK_GROUP_METHOD", "cbs"},
    // It runs a kernel only from a file in its own cache, and on a cluster's nodes the home folder
    // is often read-only or full.
    {&pocl, NeedsWritableCache},
    // Its threads would wait for ever for the loader's lock when a library's constructor offloads.
    {&pocl, LoadsKernelsWithDlopen},
    // It pins its threads only on request.
    {&pocl, LetsThreadsShareCores},
    // The code stands for "device not found", which would mislead.
    {&pocl, FailsToLinkWithMinusOne},
    // A shuffle waits for the whole group, so it goes wrong where only some sub-groups reach it.
    {&pocl, SubGroupsAreBarriers},
    // It may be built for CPUs, GPUs or both, and its folder shows which.
    {&pocl, HasModuleForEachDeviceKind},
    // It takes them for pointers to constants, and its compiler then ends the process. That goes
    // for every atomic operation too, which it makes on a generic pointer; and it has no fences.
    {&poclCuda, MistakesGenericPointers},

    // Mesa offers most of its drivers, and doubles, only on request.
    {&rusticl, HidesDevices, "RUSTICL_ENABLE", "radeonsi, iris, panfrost or llvmpipe"},
    {&rusticl, HidesDoubles, "RUSTICL_FEATURES", "fp64"},

    // With AVX-512, its vectoriser overlooks that `v[i + 4] = v[i] + 1` feeds a later iteration.
    // The linker has vectorised the CPU shape already.
    {&intelCpu, ReadsVariable, "CL_CONFIG_USE_VECTORIZER", "false"},
    // Without the vectoriser it does as PoCL does, and crashes once the group's own barriers and a
    // shuffle stand in one loop.
    {&intelCpu, SubGroupsAreBarriers},
    // No call tells where, so only its use of `mprotect` shows which kernel has crashed.
    {&intelCpu, GeneratesCodeInMemory},

    // It is slow to load, and finds nothing without one.
    {&intelGpu, NeedsGraphicsDeviceFile},
    // It moves shared memory to the host from its handler of page faults.
    {&intelGpu, NeedsSignalHandlers},
    // Without them it refuses an array over 4 GB, and an index into one wraps silently.
    {&intelGpu, NeedsFlagsForLargeArrays},
    // Its compiler rounds division and square roots correctly on request for every card, though
    // the driver announces that only for those with fp64.
    {&intelGpu, RoundsDivisionUnannounced},
    // So shared blocks cannot be pooled: the host's use of one would lose what a running kernel
    // writes to its neighbour.
    {&intelGpu, MigratesWholeAllocations},
    // A running kernel need not see the host's stores, so it reads the time from this counter.
    {&intelGpu, HasCycleCounter},
    // Level Zero has no query for them.
    {&intelGpu, HasIntelSubGroups},
    // Through OpenCL, so a unit holds only the work-items of 8 hardware threads.
    {&intelGpu, CountsVectorEnginesAsUnits},
    // Only the driver knows which of ocloc's names stand for its card, so each is worth offering.
    {&intelGpu, TakesOclocBinaries},
    // Through OpenCL, with queries of its own.
    {&intelGpu, ReportsSpills},

    // Loading it would cost time and find nothing of use.
    {&nvidiaOpenCl, TakesNoSpirv},
});

} // namespace

Quirks Quirks::ofLibrary(const std::string &path) {
  const std::string file = std::filesystem::path(path).filename();
  Quirks quirks;
  for (const KnownDriver *driver : knownDrivers)
    for (const std::string_view start : driver->libraries)
      if (!start.empty() && file.starts_with(start))
        quirks.drivers.push_back(driver);
  return quirks;
}

Quirks Quirks::ofDevice(const DeviceInfo &info) {
  Quirks quirks;
  for (const KnownDriver *driver : knownDrivers)
    if ((driver->gpuVendor != 0 || !driver->platform.empty()) &&
        (driver->gpuVendor == 0 || (info.isGpu && info.pciVendor == driver->gpuVendor)) &&
        (driver->platform.empty() || info.platform == driver->platform))
      quirks.drivers.push_back(driver);
  return quirks;
}

bool Quirks::has(Quirk quirk) const {
  return std::ranges::any_of(quirkTable, [&](const QuirkRow &row) {
    return row.quirk == quirk && std::ranges::count(drivers, row.driver) != 0;
  });
}

std::string Quirks::remedy(Quirk quirk) const {
  for (const QuirkRow &row : quirkTable)
    if (row.quirk == quirk && std::ranges::count(drivers, row.driver) != 0)
      return concat("Set ", row.variable, " to ", row.value);
  return {};
}

void Quirks::describe(Driver &driver) const {
  if (drivers.empty())
    return;
  driver.devices = drivers.front()->devices;
  driver.platform = drivers.front()->platform;
}

void Quirks::setVariables() const {
  for (const QuirkRow &row : quirkTable)
    if (std::ranges::count(drivers, row.driver) != 0 &&
        (row.quirk == ReadsVariable ||
         (row.quirk == ReadsVariableForGpuShape && settings::shape.choice() == "gpu")))
      setenv(row.variable, row.value, 0);
}

void Quirks::complete(DeviceInfo &info, uint32_t megahertz) const {
  info.migratesWholeAllocations = has(MigratesWholeAllocations);
  if (has(HasCycleCounter) && megahertz != 0) {
    info.clockMegahertz = megahertz;
    info.spirv.features.insert(intelCycleCounter);
  }
  if (has(MistakesGenericPointers)) {
    info.spirv.features.erase("GenericPointer");
    info.spirv.features.erase(atomicsFeature);
  }
  if (has(HasIntelSubGroups))
    info.spirv.features.insert({"SubgroupShuffleINTEL", "SPV_INTEL_subgroups"});
}

} // namespace ompspirv
