#include "backends/cuda/Devices.h"

#include "backends/DeviceIdentity.h"
#include "backends/cuda/Context.h"
#include "backends/cuda/Translator.h"
#include "common/Error.h"
#include "kernels/SpirvModule.h"
#include "os/SharedLibrary.h"

#include <array>
#include <filesystem>

namespace ompspirv::cuda {
namespace {

/// What spirv-to-ptx turns into instructions that every card has.
SpirvSupport translatableSpirv(int capability) {
  SpirvSupport support{spirvVersion(1, 4), baseFeatures()};
  support.features.insert({"GenericPointer", "Float16", "Float64", "Int64Atomics",
                           "AtomicFloat32AddEXT", "AtomicFloat64AddEXT",
                           "SPV_EXT_shader_atomic_float_add"});
  addSubGroupShuffles(support);
  // Before Volta, the lanes of a warp ran in lock step.
  if (capability >= 70)
    support.features.insert({warpsFeature, "GroupNonUniformBallot"});
  return support;
}

std::string driverIdentity(const CudaApi &api) {
  int version = 0;
  api.check(api.cuDriverGetVersion(&version), "cuDriverGetVersion", "the NVIDIA driver");
  // The API gives only CUDA's version; the driver's is in the name of its file.
  std::error_code ignored;
  return concat(
      version, ' ',
      std::filesystem::canonical(fileContaining(reinterpret_cast<void *>(api.cuInit)), ignored));
}

FoundDevice describeDevice(const CudaApi &api, int ordinal, const std::string &driver) {
  CudaTarget target{
      .api = api, .name = concat("NVIDIA card ", ordinal), .translator = translatorPath()};
  target.check(api.cuDeviceGet(&target.device, ordinal), "cuDeviceGet");
  std::array<char, 256> name{};
  target.check(api.cuDeviceGetName(name.data(), name.size() - 1, target.device), "cuDeviceGetName");
  target.name = name.data();

  const auto attribute = [&](DeviceAttribute which) {
    int value = 0;
    target.check(api.cuDeviceGetAttribute(&value, which, target.device), "cuDeviceGetAttribute");
    return static_cast<uint32_t>(value);
  };
  using enum DeviceAttribute;
  target.computeCapability =
      10 * attribute(ComputeCapabilityMajor) + attribute(ComputeCapabilityMinor);
  target.sharedMemoryBytes = static_cast<int>(attribute(MaxSharedMemoryOptIn));
  size_t memoryBytes = 0;
  target.check(api.cuDeviceTotalMem(&memoryBytes, target.device), "cuDeviceTotalMem");
  std::array<uint8_t, 16> uuid{};
  target.check(api.cuDeviceGetUuid(uuid.data(), target.device), "cuDeviceGetUuid");

  return {{.name = target.name,
           .platform = "NVIDIA CUDA",
           .backend = "cuda",
           .uid = uuidText(uuid),
           .pciAddress =
               pciAddressText(attribute(PciDomain), attribute(PciBus), attribute(PciDevice), 0),
           .compilerIdentity = concat(driver, " sm_", target.computeCapability, '\n',
                                      translatorIdentity(target.translator)),
           .memoryBytes = memoryBytes,
           .localMemoryBytes = static_cast<uint64_t>(target.sharedMemoryBytes),
           .computeUnits = attribute(Multiprocessors),
           .maxThreads = attribute(MaxThreadsPerBlock),
           .subGroupSize = attribute(WarpSize),
           .pciVendor = nvidiaPciVendor,
           .isGpu = true,
           .reachesHostMemory = attribute(PageableMemoryAccess) != 0,
           .loadMayCompile = false,
           .transferMode = TransferMode::Staged,
           .batchSize = CudaGraph::length,
           .spirv = translatableSpirv(target.computeCapability)},
          [target] { return std::make_unique<CudaContext>(target); }};
}

} // namespace

Findings findDevices(const CudaApi &api) {
  int count = 0;
  if (const Result started = api.cuInit(0); started != noDevice) {
    api.check(started, "cuInit", "the NVIDIA driver");
    api.check(api.cuDeviceGetCount(&count), "cuDeviceGetCount", "the NVIDIA driver");
  }
  if (count == 0)
    throw Error("it finds no card. Check nvidia-smi and CUDA_VISIBLE_DEVICES");
  const std::string driver = driverIdentity(api);
  Findings findings;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    try {
      findings.devices.push_back(describeDevice(api, ordinal, driver));
    } catch (const Error &error) {
      findings.skipped.push_back(concat("CUDA device ", ordinal, ": ", error.what()));
    }
  }
  return findings;
}

} // namespace ompspirv::cuda
