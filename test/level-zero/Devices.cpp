// The driver, its devices and contexts, and the check for leaks at exit.
#include "State.h"
#include "backends/Backends.h"
#include "backends/DeviceIdentity.h"
#include "common/Error.h"
#include "kernels/SpirvModule.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace ompspirv::mock {
namespace {

template <class Element, class Fill>
ze_result_t giveList(size_t length, uint32_t *count, Element *elements, const Fill &fill) {
  if (*count == 0 || *count > length)
    *count = static_cast<uint32_t>(length);
  for (uint32_t index = 0; elements != nullptr && index < *count; ++index)
    fill(elements[index], index);
  return ZE_RESULT_SUCCESS;
}

template <class Handle>
ze_result_t giveHandles(const std::vector<Handle> &handles, uint32_t *count, Handle *elements) {
  return giveList(handles.size(), count, elements,
                  [&](Handle &element, uint32_t index) { element = handles[index]; });
}

std::shared_ptr<Gpu> gpuOf(ze_device_handle_t device) {
  const std::scoped_lock lock(state().mutex);
  return state().find<Gpu>(device);
}

void startExecutor() {
  try {
    const Findings found = openClDriver(std::string(control("OMP_SPIRV_MOCK_OPENCL"))).load();
    require(!found.devices.empty() && found.devices[0].info.reachesHostMemory,
            "OMP_SPIRV_MOCK_OPENCL must name a CPU driver that takes SPIR-V");
    state().executorInfo = found.devices[0].info;
    state().executor = found.devices[0].open();
  } catch (const Error &error) {
    violation(concat("cannot start the OpenCL driver in OMP_SPIRV_MOCK_OPENCL: ", error.what()));
  }
}

ze_result_t zeInit(ze_init_flags_t /*flags*/) {
  const std::scoped_lock lock(state().mutex);
  if (state().executor)
    return ZE_RESULT_SUCCESS;
  startExecutor();
  state().add(std::make_shared<Object>(), &state().driver);
  for (uint32_t card = 0; card < controlNumber("OMP_SPIRV_MOCK_GPUS", 1); ++card) {
    const auto whole = std::make_shared<Gpu>();
    whole->card = card;
    for (uint32_t tile = 0; tile < controlNumber("OMP_SPIRV_MOCK_TILES", 0); ++tile) {
      const auto part = std::make_shared<Gpu>();
      part->card = card;
      part->tile = tile;
      state().add(part, &whole->tiles.emplace_back());
    }
    state().add(whole, &state().cards.emplace_back());
  }
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGet(uint32_t *count, ze_driver_handle_t *drivers) {
  return giveHandles({state().driver}, count, drivers);
}

ze_result_t zeDriverGetProperties(ze_driver_handle_t /*driver*/,
                                  ze_driver_properties_t *properties) {
  requireType(properties, ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES);
  // Native binaries are the executor's.
  properties->driverVersion = static_cast<uint32_t>(controlNumber(
      "OMP_SPIRV_MOCK_VERSION", std::hash<std::string>{}(state().executorInfo.compilerIdentity)));
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetExtensionProperties(ze_driver_handle_t /*driver*/, uint32_t *count,
                                           ze_driver_extension_properties_t *extensions) {
  const std::array names{ZE_FLOAT_ATOMICS_EXT_NAME, ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME,
                         ZE_PCI_PROPERTIES_EXT_NAME, ZE_SUBGROUPS_EXT_NAME};
  return giveList(names.size(), count, extensions, [&](auto &extension, uint32_t index) {
    std::snprintf(extension.name, sizeof extension.name, "%s", names[index]);
    extension.version = ZE_MAKE_VERSION(1, 0);
  });
}

ze_result_t zeDeviceGet(ze_driver_handle_t /*driver*/, uint32_t *count,
                        ze_device_handle_t *devices) {
  return giveHandles(state().cards, count, devices);
}

ze_result_t zeDeviceGetSubDevices(ze_device_handle_t device, uint32_t *count,
                                  ze_device_handle_t *devices) {
  return giveHandles(gpuOf(device)->tiles, count, devices);
}

ze_result_t zeDeviceGetProperties(ze_device_handle_t device, ze_device_properties_t *properties) {
  requireType(properties, ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
  const auto gpu = gpuOf(device);
  *properties = {.stype = properties->stype,
                 .pNext = properties->pNext,
                 .type = ZE_DEVICE_TYPE_GPU,
                 .vendorId = intelPciVendor,
                 .flags = gpu->tile ? uint32_t{ZE_DEVICE_PROPERTY_FLAG_SUBDEVICE} : 0U,
                 .subdeviceId = gpu->tile.value_or(0),
                 .maxMemAllocSize = maxAllocation,
                 .numThreadsPerEU = 8,
                 .physicalEUSimdWidth = 16,
                 .numEUsPerSubslice = 8,
                 .numSubslicesPerSlice = 2,
                 .numSlices = 2,
                 .timerResolution = timerResolution,
                 .timestampValidBits = timestampBits,
                 .kernelTimestampValidBits = timestampBits};
  properties->uuid.id[0] = static_cast<uint8_t>(gpu->card + 1);
  properties->uuid.id[15] = static_cast<uint8_t>(gpu->tile ? *gpu->tile + 1 : 0);
  std::snprintf(properties->name, sizeof properties->name, "Mock GPU");
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetComputeProperties(ze_device_handle_t /*device*/,
                                         ze_device_compute_properties_t *properties) {
  requireType(properties, ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
  properties->maxTotalGroupSize = properties->maxGroupSizeX = maxGroupSize;
  properties->numSubGroupSizes = 2;
  properties->subGroupSizes[0] = 16;
  properties->subGroupSizes[1] = 32;
  properties->maxGroupCountX = UINT32_MAX;
  properties->maxSharedLocalMemory = localMemoryBytes;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetModuleProperties(ze_device_handle_t /*device*/,
                                        ze_device_module_properties_t *properties) {
  requireType(properties, ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
  const SpirvSupport support = supportedSpirv();
  properties->spirvVersionSupported = ZE_MAKE_VERSION(1, support.version >> 8 & 0xff);
  properties->flags = 0;
  for (const auto &[name, flag] : {std::pair("Float16", ZE_DEVICE_MODULE_FLAG_FP16),
                                   std::pair("Float64", ZE_DEVICE_MODULE_FLAG_FP64),
                                   std::pair("Int64Atomics", ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS)})
    if (support.features.contains(name))
      properties->flags |= flag;
  properties->fp32flags = ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT;
  if (auto *atomics = static_cast<ze_float_atomic_ext_properties_t *>(properties->pNext)) {
    requireType(atomics, ZE_STRUCTURE_TYPE_FLOAT_ATOMIC_EXT_PROPERTIES);
    const uint32_t add =
        ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_ADD | ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_ADD;
    atomics->fp32Flags = support.features.contains("AtomicFloat32AddEXT") ? add : 0;
    atomics->fp64Flags = support.features.contains("AtomicFloat64AddEXT") ? add : 0;
  }
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetCommandQueueGroupProperties(ze_device_handle_t /*device*/, uint32_t *count,
                                                   ze_command_queue_group_properties_t *groups) {
  return giveList(2, count, groups, [](auto &group, uint32_t ordinal) {
    requireType(&group, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES);
    const bool computes = ordinal == computeOrdinal;
    group.flags = computes ? ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE : 0;
    if (computes || !lacks("copy-engine"))
      group.flags |= ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
    group.numQueues = computes ? computeQueues : 1;
    group.maxMemoryFillPatternSize = 1;
  });
}

ze_result_t zeDeviceGetMemoryProperties(ze_device_handle_t /*device*/, uint32_t *count,
                                        ze_device_memory_properties_t *memories) {
  return giveList(1, count, memories, [](auto &memory, uint32_t) {
    requireType(&memory, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES);
    memory.totalSize = memoryBytes();
  });
}

ze_result_t zeDeviceGetMemoryAccessProperties(ze_device_handle_t /*device*/,
                                              ze_device_memory_access_properties_t *access) {
  requireType(access, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES);
  access->hostAllocCapabilities = access->deviceAllocCapabilities =
      access->sharedSingleDeviceAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW;
  access->sharedCrossDeviceAllocCapabilities = access->sharedSystemAllocCapabilities = 0;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDevicePciGetPropertiesExt(ze_device_handle_t device, ze_pci_ext_properties_t *pci) {
  requireType(pci, ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES);
  pci->address = {0, firstPciBus + gpuOf(device)->card, 0, 0};
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeContextCreate(ze_driver_handle_t driver, const ze_context_desc_t *description,
                            ze_context_handle_t *context) {
  requireType(description, ZE_STRUCTURE_TYPE_CONTEXT_DESC);
  require(driver == state().driver, "a context is asked of something that is not the driver");
  const std::scoped_lock lock(state().mutex);
  state().add(std::make_shared<DriverContext>(), context);
  return ZE_RESULT_SUCCESS;
}

/// Runs after the program's exit handlers, and so after its images have been unloaded.
[[gnu::destructor]] void checkForLeaks() {
  if (getpid() != state().process || failingCall().ends_with("Destroy"))
    return;
  const std::scoped_lock lock(state().mutex);
  // A program may exit with work in flight, and what that uses must stay.
  if (state().pendingCommands != 0)
    return;
  for (const auto &[handle, object] : state().objects)
    if (const char *name = object->nameIfLeaked())
      violation(concat("a ", name, " was leaked"));
}

} // namespace

uint64_t memoryBytes() { return controlNumber("OMP_SPIRV_MOCK_MEMORY", uint64_t{8} << 30); }

SpirvSupport supportedSpirv() {
  SpirvSupport support = state().executorInfo.spirv;
  // Version 1.3 brings shuffles, which the driver underneath must then run.
  support.version = spirvVersion(1, support.features.contains("GroupNonUniformShuffle") ? 3 : 2);
  if (lacks("fp64"))
    support.features.erase("Float64");
  if (lacks("int64-atomics"))
    support.features.erase("Int64Atomics");
  if (lacks("float-atomics"))
    std::erase_if(support.features, [](auto &name) { return name.starts_with("AtomicFloat"); });
  return support;
}

TABLE(Global, global) { table.pfnInit = ENTRY(zeInit); }

TABLE(Driver, driver) {
  table.pfnGet = ENTRY(zeDriverGet);
  table.pfnGetProperties = ENTRY(zeDriverGetProperties);
  table.pfnGetExtensionProperties = ENTRY(zeDriverGetExtensionProperties);
}

TABLE(Device, device) {
  table.pfnGet = ENTRY(zeDeviceGet);
  table.pfnGetSubDevices = ENTRY(zeDeviceGetSubDevices);
  table.pfnGetProperties = ENTRY(zeDeviceGetProperties);
  table.pfnGetComputeProperties = ENTRY(zeDeviceGetComputeProperties);
  table.pfnGetModuleProperties = ENTRY(zeDeviceGetModuleProperties);
  table.pfnGetCommandQueueGroupProperties = ENTRY(zeDeviceGetCommandQueueGroupProperties);
  table.pfnGetMemoryProperties = ENTRY(zeDeviceGetMemoryProperties);
  table.pfnGetMemoryAccessProperties = ENTRY(zeDeviceGetMemoryAccessProperties);
  table.pfnPciGetPropertiesExt = ENTRY(zeDevicePciGetPropertiesExt);
}

TABLE(Context, context) { table.pfnCreate = ENTRY(zeContextCreate); }

} // namespace ompspirv::mock
