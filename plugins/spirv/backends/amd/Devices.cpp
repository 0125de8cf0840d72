#include "backends/amd/Devices.h"

#include "backends/DeviceIdentity.h"
#include "backends/amd/Context.h"
#include "backends/module_api/Devices.h"
#include "backends/module_api/Translator.h"
#include "os/ChildProcess.h"

#include <cstring>

namespace ompspirv::amd {
namespace {

constexpr std::string_view driverName = "the AMD driver";

std::string textOf(std::span<const char> field) {
  return {field.data(), strnlen(field.data(), field.size())};
}

Card describeCard(DeviceHandle device, const Properties &properties) {
  const std::string target = textOf(properties.architecture);
  std::string architecture = target.substr(0, target.find(':'));
  // ROCm has no name for some cards.
  const std::string name = properties.name.front() != 0 ? textOf(properties.name) : architecture;
  if (architecture.starts_with("gfx7") || architecture.starts_with("gfx8"))
    throw Error(name, " is a ", architecture, ", and omp-spirv needs gfx900 or a later one");
  if (properties.reachesPageableMemory != 0 && target.find(xnackSuffix) != std::string::npos)
    architecture += xnackSuffix;
  return {device, name, architecture, ownProgram("spirv-to-amdgpu")};
}

FoundDevice describeDevice(const HipApi &api, int ordinal, int driverVersion) {
  const std::string label = concat("AMD card ", ordinal);
  DeviceHandle device = 0;
  api.call(label, api.getDevice, &device, ordinal);
  Properties properties{};
  api.call(label, api.hipGetDevicePropertiesR0600, &properties, device);
  const Card card = describeCard(device, properties);
  const bool reachesHostMemory = card.architecture.ends_with(xnackSuffix);
  const std::string address =
      pciAddressText(properties.pciDomain, properties.pciBus, properties.pciDevice, 0);

  return {{.name = card.name,
           .platform = "AMD ROCm",
           .backend = "amd",
           // Cards without a serial number all report one UUID.
           .uid = concat(uuidText(properties.uuid), '@', address),
           .pciAddress = address,
           .compilerIdentity = concat(driverVersion, '\n', translatorIdentity(card)),
           .memoryBytes = properties.memoryBytes,
           .localMemoryBytes = properties.sharedMemoryBytes,
           .computeUnits = static_cast<uint32_t>(properties.computeUnits),
           .maxThreads = static_cast<uint32_t>(properties.maxThreads),
           .maxWorkItems = UINT32_MAX,
           .subGroupSize = static_cast<uint32_t>(properties.waveSize),
           .pciVendor = amdPciVendor,
           .isGpu = true,
           .reachesHostMemory = reachesHostMemory,
           // Kernels for a card with XNACK use only those atomics that work anywhere.
           .hostMemoryLacksAtomics = !reachesHostMemory,
           .transferMode = TransferMode::Staged,
           .spirv = translatableSpirv()},
          [api, card] { return std::make_unique<AmdContext>(api, card); }};
}

} // namespace

Findings findDevices(const HipApi &api) {
  int count = 0;
  // Without a card, the process's first call says "invalid device", and later ones "no device".
  if (const Result started = api.init(0); started != noDevice && started != invalidDevice) {
    api.check(started, api.init.name, driverName);
    api.call(driverName, api.deviceCount, &count);
  }
  if (count == 0)
    throw Error("it finds no card. Check rocminfo, HIP_VISIBLE_DEVICES, and that you may open "
                "/dev/kfd");
  int version = 0;
  api.call(driverName, api.driverVersion, &version);
  return describeEach(count, "ROCm",
                      [&](int ordinal) { return describeDevice(api, ordinal, version); });
}

} // namespace ompspirv::amd
