// What particular drivers need beyond their API's documents. Quirks.cpp has the one table of them,
// with each one's reason; other code asks for a quirk, and never for a driver's name.
#pragma once

#include "backends/Backend.h"

namespace ompspirv {

enum class Quirk : uint8_t {
  ReadsVariable,
  ReadsVariableForGpuShape,
  NeedsWritableCache,
  LoadsKernelsWithDlopen,
  LetsThreadsShareCores,
  GeneratesCodeInMemory,
  ReportsSpills,
  FailsToLinkWithMinusOne,
  SubGroupsAreBarriers,
  NeedsGraphicsDeviceFile,
  NeedsSignalHandlers,
  NeedsFlagsForLargeArrays,
  RoundsDivisionUnannounced,
  MigratesWholeAllocations,
  HasCycleCounter,
  HasIntelSubGroups,
  CountsVectorEnginesAsUnits,
  TakesOclocBinaries,
  TakesNoSpirv,
  HasModuleForEachDeviceKind,
  MistakesGenericPointers,
  HidesDevices,
  HidesDoubles,
};

/// A driver that has quirks, and the ways to recognise it.
struct KnownDriver;

/// The quirks of one driver or device.
class Quirks {
public:
  /// Before the driver is loaded, all that is known is its library's name.
  static Quirks ofLibrary(const std::string &path);
  /// Needs `platform`, `isGpu` and `pciVendor`.
  static Quirks ofDevice(const DeviceInfo &info);

  [[nodiscard]] bool has(Quirk quirk) const;
  /// What the user can do about the quirk; empty if the driver does not have it.
  [[nodiscard]] std::string remedy(Quirk quirk) const;
  /// Fills in what is known of the driver without loading it.
  void describe(Driver &driver) const;
  /// Sets the environment variables that steer the driver, except those that are set already.
  void setVariables() const;
  /// Adds what the driver does not report. `megahertz` is the device's top speed.
  void complete(DeviceInfo &info, uint32_t megahertz) const;

private:
  /// One driver may run on top of another.
  std::vector<const KnownDriver *> drivers;
};

} // namespace ompspirv
