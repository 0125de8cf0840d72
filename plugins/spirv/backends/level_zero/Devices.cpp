#include "backends/level_zero/Devices.h"

#include "backends/DeviceIdentity.h"
#include "backends/Quirks.h"
#include "backends/level_zero/Context.h"
#include "common/Error.h"
#include "kernels/SpirvModule.h"

#include <algorithm>

namespace ompspirv::level_zero {
namespace {

constexpr const char *platformName = "Intel(R) Level Zero";

/// Level Zero's way to return a list: one call for its length and one for its elements.
template <class Element, class Query>
std::vector<Element> listOf(const Query &query, const char *call, std::string_view owner,
                            const Element &blank = {}) {
  uint32_t count = 0;
  check(query(&count, nullptr), call, owner);
  std::vector<Element> elements(count, blank);
  if (count != 0)
    check(query(&count, elements.data()), call, owner);
  elements.resize(count);
  return elements;
}

struct DriverFacts {
  ze_driver_handle_t handle = nullptr;
  uint32_t version = 0;
  std::set<std::string> extensions;
};

DriverFacts readDriver(const LevelZeroApi &api, ze_driver_handle_t driver) {
  ze_driver_properties_t properties{ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
  check(api.zeDriverGetProperties(driver, &properties), "zeDriverGetProperties", platformName);
  DriverFacts facts{driver, properties.driverVersion};
  for (const auto &extension : listOf<ze_driver_extension_properties_t>(
           std::bind_front(api.zeDriverGetExtensionProperties, driver),
           "zeDriverGetExtensionProperties", platformName))
    facts.extensions.insert(extension.name);
  return facts;
}

class LevelZeroDeviceReader {
public:
  LevelZeroDeviceReader(const LevelZeroApi &api, const DriverFacts &driver,
                        ze_device_handle_t device)
      : api(api), driver(driver), target{.api = api, .driver = driver.handle, .device = device} {}

  /// Throws `Error` if the device is of no use.
  FoundDevice read() {
    readIdentity();
    readLimits();
    readFeatures();
    readEngines();
    info.compilerIdentity = concat(driver.version, ' ', target.properties.deviceId, '\n',
                                   target.buildOptions, '\n', variablesStartingWith({"IGC_"}));
    return {info, [target = target] { return std::make_unique<LevelZeroContext>(target); }};
  }

private:
  void readIdentity() {
    ze_device_properties_t &properties = target.properties;
    check(api.zeDeviceGetProperties(target.device, &properties), "zeDeviceGetProperties",
          platformName);
    info.name = target.name = properties.name;
    if (properties.type != ZE_DEVICE_TYPE_GPU)
      throw Error(info.name, " is not a GPU. Only GPUs run through Level Zero");
    info.platform = platformName;
    info.backend = "level_zero";
    info.uid = uuidText(properties.uuid.id);
    info.pciVendor = properties.vendorId;
    info.isGpu = true;
    info.transferMode = TransferMode::Staged;
    if (driver.extensions.contains(ZE_PCI_PROPERTIES_EXT_NAME)) {
      // Some drivers list the extension and cannot answer. The UUID still identifies the card.
      ze_pci_ext_properties_t pci{ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES};
      if (api.zeDevicePciGetPropertiesExt(target.device, &pci) == ZE_RESULT_SUCCESS)
        info.pciAddress = pciAddressText(pci.address.domain, pci.address.bus, pci.address.device,
                                         pci.address.function);
    }
  }

  void readLimits() {
    ze_device_compute_properties_t compute{ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES};
    target.check(api.zeDeviceGetComputeProperties(target.device, &compute),
                 "zeDeviceGetComputeProperties");
    info.maxThreads = target.maxThreads =
        std::min(compute.maxTotalGroupSize, compute.maxGroupSizeX);
    info.localMemoryBytes = compute.maxSharedLocalMemory;
    for (const uint32_t size :
         std::span(compute.subGroupSizes,
                   std::min<uint32_t>(compute.numSubGroupSizes, ZE_SUBGROUPSIZE_COUNT)))
      info.subGroupSize = std::max(info.subGroupSize, size);
    // A group runs on one sub-slice, as a CUDA block does on one multiprocessor.
    info.computeUnits = target.properties.numSlices * target.properties.numSubslicesPerSlice;

    for (const auto &memory : listOf<ze_device_memory_properties_t>(
             std::bind_front(api.zeDeviceGetMemoryProperties, target.device),
             "zeDeviceGetMemoryProperties", target.name,
             {ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES}))
      info.memoryBytes += memory.totalSize;
    ze_device_memory_access_properties_t access{ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES};
    target.check(api.zeDeviceGetMemoryAccessProperties(target.device, &access),
                 "zeDeviceGetMemoryAccessProperties");
    info.reachesHostMemory =
        (access.sharedSystemAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_RW) != 0;
    target.allowsLargeAllocations =
        driver.extensions.contains(ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME);
  }

  void readFeatures() {
    ze_float_atomic_ext_properties_t atomics{ZE_STRUCTURE_TYPE_FLOAT_ATOMIC_EXT_PROPERTIES};
    ze_device_module_properties_t module{ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES};
    if (driver.extensions.contains(ZE_FLOAT_ATOMICS_EXT_NAME))
      module.pNext = &atomics;
    target.check(api.zeDeviceGetModuleProperties(target.device, &module),
                 "zeDeviceGetModuleProperties");
    if (module.spirvVersionSupported == 0)
      throw Error(info.name, " takes no SPIR-V. Install a newer driver");
    info.spirv.version = spirvVersion(ZE_MAJOR_VERSION(module.spirvVersionSupported),
                                      ZE_MINOR_VERSION(module.spirvVersionSupported));

    auto &features = info.spirv.features = baseFeatures();
    features.insert({"GenericPointer", "Groups"});
    if (driver.extensions.contains(ZE_SUBGROUPS_EXT_NAME))
      addSubGroupShuffles(info.spirv);
    const Quirks quirks = Quirks::ofDevice(info);
    quirks.complete(info, target.properties.coreClockRate);
    if ((module.flags & ZE_DEVICE_MODULE_FLAG_FP16) != 0)
      features.insert("Float16");
    if ((module.flags & ZE_DEVICE_MODULE_FLAG_FP64) != 0)
      features.insert("Float64");
    if ((module.flags & ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS) != 0)
      features.insert("Int64Atomics");
    addFloatAtomicFeatures(info.spirv, 32, atomics.fp32Flags);
    addFloatAtomicFeatures(info.spirv, 64, atomics.fp64Flags);

    // Without it, an index past 4 GB wraps silently. Any pointer may lead to such an array.
    target.buildOptions = "-ze-opt-greater-than-4GB-buffer-required";
    if (quirks.has(Quirk::RoundsDivisionUnannounced) ||
        (module.fp32flags & ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT) != 0)
      target.buildOptions += " -ze-fp32-correctly-rounded-divide-sqrt";
  }

  void readEngines() {
    const auto groups = listOf<ze_command_queue_group_properties_t>(
        std::bind_front(api.zeDeviceGetCommandQueueGroupProperties, target.device),
        "zeDeviceGetCommandQueueGroupProperties", target.name,
        {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES});
    std::optional<Engine> compute;
    for (uint32_t ordinal = 0; ordinal < groups.size(); ++ordinal) {
      const Engine engine{ordinal, std::max(groups[ordinal].numQueues, 1U)};
      // The first copy group is the main copy engine; later ones serve links between cards.
      if ((groups[ordinal].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE) != 0)
        compute = compute.value_or(engine);
      else if ((groups[ordinal].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY) != 0)
        target.copyEngine = target.copyEngine.value_or(engine);
    }
    if (!compute)
      throw Error(info.name, " has no compute engine. Use another device");
    target.computeEngine = *compute;
  }

  const LevelZeroApi &api;
  const DriverFacts &driver;
  LevelZeroTarget target;
  DeviceInfo info;
};

void addDevices(const LevelZeroApi &api, ze_driver_handle_t handle, bool subDevices,
                Findings &findings) {
  const DriverFacts driver = readDriver(api, handle);
  for (ze_device_handle_t card : listOf<ze_device_handle_t>(
           std::bind_front(api.zeDeviceGet, handle), "zeDeviceGet", platformName)) {
    std::vector<ze_device_handle_t> devices;
    if (subDevices)
      devices = listOf<ze_device_handle_t>(std::bind_front(api.zeDeviceGetSubDevices, card),
                                           "zeDeviceGetSubDevices", platformName);
    if (devices.empty())
      devices.push_back(card);
    for (ze_device_handle_t device : devices) {
      try {
        findings.devices.push_back(LevelZeroDeviceReader(api, driver, device).read());
      } catch (const Error &error) {
        findings.skipped.push_back(concat("Level Zero device: ", error.what()));
      }
    }
  }
}

} // namespace

Findings findDevices(const LevelZeroApi &api, bool subDevices) {
  Findings findings;
  if (const ze_result_t started = api.zeInit(ZE_INIT_FLAG_GPU_ONLY);
      started != ZE_RESULT_ERROR_UNINITIALIZED) {
    check(started, "zeInit", platformName);
    for (ze_driver_handle_t driver :
         listOf<ze_driver_handle_t>(api.zeDriverGet, "zeDriverGet", platformName)) {
      try {
        addDevices(api, driver, subDevices, findings);
      } catch (const Error &error) {
        findings.skipped.push_back(concat("Level Zero driver: ", error.what()));
      }
    }
  }
  if (findings.devices.empty() && findings.skipped.empty())
    throw Error("zeInit finds no GPU. For an Intel one, install its Level Zero driver and check "
                "that you may open /dev/dri/renderD*");
  return findings;
}

} // namespace ompspirv::level_zero
