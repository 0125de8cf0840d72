#include "backends/cuda/Devices.h"

#include "backends/DeviceIdentity.h"
#include "backends/cuda/Context.h"
#include "backends/module_api/Devices.h"
#include "backends/module_api/Translator.h"
#include "os/ChildProcess.h"
#include "os/SharedLibrary.h"

#include <array>
#include <filesystem>

namespace ompspirv::cuda {
namespace {

constexpr std::string_view driverName = "the NVIDIA driver";

SpirvSupport spirvFor(unsigned capability) {
  SpirvSupport support = translatableSpirv();
  // Before Volta, the lanes of a warp ran in lock step.
  if (capability >= 70)
    support.features.insert({warpsFeature, "GroupNonUniformBallot"});
  return support;
}

std::string driverIdentity(const CudaApi &api) {
  int version = 0;
  api.call(driverName, api.driverVersion, &version);
  // The API gives only CUDA's version; the driver's is in the name of its file.
  std::error_code ignored;
  return concat(version, ' ',
                std::filesystem::canonical(
                    fileContaining(reinterpret_cast<void *>(api.init.address)), ignored));
}

FoundDevice describeDevice(const CudaApi &api, int ordinal, const std::string &driver) {
  CudaCard card{
      {.name = concat("NVIDIA card ", ordinal), .translator = ownProgram("spirv-to-ptx")}};
  api.call(card.name, api.getDevice, &card.device, ordinal);
  std::array<char, 256> name{};
  api.call(card.name, api.cuDeviceGetName, name.data(), static_cast<int>(name.size() - 1),
           card.device);
  card.name = name.data();

  const auto attribute = [&](DeviceAttribute which) {
    int value = 0;
    api.call(card.name, api.cuDeviceGetAttribute, &value, which, card.device);
    return static_cast<uint32_t>(value);
  };
  using enum DeviceAttribute;
  card.computeCapability =
      10 * attribute(ComputeCapabilityMajor) + attribute(ComputeCapabilityMinor);
  card.architecture = concat("sm_", card.computeCapability);
  card.sharedMemoryBytes = static_cast<int>(attribute(MaxSharedMemoryOptIn));
  size_t memoryBytes = 0;
  api.call(card.name, api.cuDeviceTotalMem, &memoryBytes, card.device);
  std::array<uint8_t, 16> uuid{};
  api.call(card.name, api.cuDeviceGetUuid, uuid.data(), card.device);

  return {{.name = card.name,
           .platform = "NVIDIA CUDA",
           .backend = "cuda",
           .uid = uuidText(uuid),
           .pciAddress =
               pciAddressText(attribute(PciDomain), attribute(PciBus), attribute(PciDevice), 0),
           .compilerIdentity = concat(driver, '\n', translatorIdentity(card)),
           .memoryBytes = memoryBytes,
           .localMemoryBytes = static_cast<uint64_t>(card.sharedMemoryBytes),
           .computeUnits = attribute(Multiprocessors),
           .maxThreads = attribute(MaxThreadsPerBlock),
           .subGroupSize = attribute(WarpSize),
           .pciVendor = nvidiaPciVendor,
           .isGpu = true,
           .reachesHostMemory = attribute(PageableMemoryAccess) != 0,
           .loadMayCompile = false,
           .transferMode = TransferMode::Staged,
           .batchSize = CudaGraph::length,
           .specialises = true,
           .spirv = spirvFor(card.computeCapability)},
          [api, card] { return std::make_unique<CudaContext>(api, card); }};
}

} // namespace

Findings findDevices(const CudaApi &api) {
  int count = 0;
  if (const Result started = api.init(0); started != noDevice) {
    api.check(started, api.init.name, driverName);
    api.call(driverName, api.deviceCount, &count);
  }
  if (count == 0)
    throw Error("it finds no card. Check nvidia-smi and CUDA_VISIBLE_DEVICES");
  const std::string driver = driverIdentity(api);
  return describeEach(count, "CUDA",
                      [&](int ordinal) { return describeDevice(api, ordinal, driver); });
}

} // namespace ompspirv::cuda
