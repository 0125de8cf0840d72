#include "backends/opencl/Devices.h"

#include "backends/DeviceIdentity.h"
#include "backends/opencl/Context.h"
#include "common/Error.h"
#include "kernels/SpirvModule.h"

#include <algorithm>
#include <cstdio>
#include <iterator>

namespace ompspirv::opencl {
namespace {

/// From cl_ext_float_atomics, which older headers lack.
constexpr cl_device_info singleAtomicCapabilities = 0x4231;
constexpr cl_device_info doubleAtomicCapabilities = 0x4232;
/// From cl_nv_device_attribute_query, likewise.
constexpr cl_device_info nvidiaPciBus = 0x4008;
constexpr cl_device_info nvidiaPciSlot = 0x4009;
constexpr cl_device_info nvidiaPciDomain = 0x400a;

template <class Query, class Object>
std::string queryText(Query query, Object object, cl_uint what, const char *call,
                      std::string_view owner) {
  size_t size = 0;
  check(query(object, what, 0, nullptr, &size), call, owner);
  std::string text(size, '\0');
  check(query(object, what, size, text.data(), nullptr), call, owner);
  text.erase(text.find_last_not_of(std::string_view(" \0", 2)) + 1);
  return text;
}

class OpenClDeviceReader {
public:
  OpenClDeviceReader(cl_platform_id platform, cl_device_id device,
                     const std::string &platformName) {
    target.api = &dispatchOf(platform);
    target.platform = platform;
    target.device = device;
    target.name = platformName;
    target.name = text(CL_DEVICE_NAME);
    info.name = target.name;
    info.platform = platformName;
    info.backend = "opencl";
  }

  /// Throws `Error` if the device is of no use.
  FoundDevice read(size_t position) {
    extensions = words(CL_DEVICE_EXTENSIONS);
    const std::string version = text(CL_DEVICE_VERSION);
    info.spirv.version = version < "OpenCL 2.1" ? 0 : newestSpirv();
    if (info.spirv.version == 0)
      throw Error("its driver (", version, ", ", text(CL_DRIVER_VERSION),
                  ") takes no SPIR-V. Install a newer one; scripts/setup installs PoCL");
    if (value<cl_uint>(CL_DEVICE_ADDRESS_BITS) != 64)
      throw Error("its addresses are not of 64 bits. Use another device");
    if (value<cl_bool>(CL_DEVICE_AVAILABLE) == CL_FALSE)
      throw Error("its driver reports it as not available. Check who else is using it");

    info.isGpu = (value<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) == 0;
    info.pciVendor = value<cl_uint>(CL_DEVICE_VENDOR_ID);
    info.memoryBytes = value<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
    info.localMemoryBytes = value<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
    info.computeUnits = value<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS);
    info.maxThreads = static_cast<uint32_t>(value<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE));
    info.subGroupSize = subGroupSize(version < "OpenCL 3.0");
    target.quirks = Quirks::ofDevice(info);
    readMemoryApi();
    readFeatures(version < "OpenCL 3.0");
    target.quirks.complete(info, value<cl_uint>(CL_DEVICE_MAX_CLOCK_FREQUENCY));
    readIdentity(position);
    chooseBuildOptions();
    info.compilerIdentity =
        concat(version, '\n', text(CL_DRIVER_VERSION), '\n', text(CL_DEVICE_EXTENSIONS), '\n',
               target.buildOptions, '\n', info.isGpu ? "" : hostProcessorIdentity(),
               variablesStartingWith({"IGC_", "CL_CONFIG_", "POCL_EXTRA_BUILD_FLAGS", "POCL_FORCE_",
                                      "POCL_LLVM_", "POCL_KERNELLIB_NAME", "POCL_VECTORIZER_",
                                      "POCL_WORK_GROUP_", "RUSTICL_"}));
    return {info, [target = target] { return std::make_unique<OpenClContext>(target); }};
  }

  [[nodiscard]] const std::string &name() const { return info.name; }

private:
  template <class Value>
  [[nodiscard]] Value value(cl_device_info what) const {
    Value result{};
    target.check(target.api->clGetDeviceInfo(target.device, what, sizeof result, &result, nullptr),
                 "clGetDeviceInfo");
    return result;
  }

  [[nodiscard]] std::string text(cl_device_info what) const {
    return queryText(target.api->clGetDeviceInfo, target.device, what, "clGetDeviceInfo",
                     target.name);
  }

  [[nodiscard]] std::set<std::string> words(cl_device_info what) const {
    std::istringstream stream(text(what));
    return {std::istream_iterator<std::string>(stream), {}};
  }

  [[nodiscard]] uint32_t newestSpirv() const {
    uint32_t newest = 0;
    for (const std::string &language : words(CL_DEVICE_IL_VERSION))
      if (language.starts_with("SPIR-V_1.") && language.size() == 10)
        newest = std::max(newest, spirvVersion(1, language.back() - '0'));
    return newest;
  }

  [[nodiscard]] uint32_t subGroupSize(bool isOpenCl2) const {
    if (info.isGpu && extensions.contains("cl_intel_required_subgroup_size")) {
      size_t bytes = 0;
      const auto query = [&](size_t *sizes) {
        target.check(target.api->clGetDeviceInfo(target.device, CL_DEVICE_SUB_GROUP_SIZES_INTEL,
                                                 bytes, sizes, &bytes),
                     "clGetDeviceInfo");
      };
      query(nullptr);
      std::vector<size_t> sizes(bytes / sizeof(size_t) + 1, 1);
      query(sizes.data());
      return static_cast<uint32_t>(std::ranges::max(sizes));
    }
    // OpenCL 2 has no query, and every GPU's size divides 64.
    return isOpenCl2
               ? 64
               : static_cast<uint32_t>(value<size_t>(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE));
  }

  void readMemoryApi() {
    const auto svm = value<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES);
    info.reachesHostMemory = (svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0;
    target.hasFineGrainBuffers = (svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0;
    target.maxAllocation = value<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    if (!info.isGpu && info.reachesHostMemory) {
      target.memoryApi = MemoryApi::SystemSvm;
      info.transferMode = TransferMode::HostCopy;
      target.runsOnCallingThread = extensions.contains("cl_intel_exec_by_local_thread");
    } else if (extensions.contains("cl_intel_unified_shared_memory")) {
      target.memoryApi = MemoryApi::Usm;
      info.transferMode = TransferMode::Staged;
    } else if (svm == 0) {
      throw Error("its driver has neither SVM nor USM, so kernels could not follow pointers. "
                  "Install a newer one");
    }
  }

  void readFeatures(bool isOpenCl2) {
    auto &features = info.spirv.features = baseFeatures();
    const auto grant = [&](const char *extension, std::initializer_list<const char *> names) {
      if (extensions.contains(extension))
        features.insert(names.begin(), names.end());
    };
    if (isOpenCl2 || value<cl_bool>(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT) != CL_FALSE)
      features.insert("GenericPointer");
    if (value<cl_uint>(CL_DEVICE_MAX_NUM_SUB_GROUPS) != 0)
      features.insert("Groups");
    grant("cl_khr_fp64", {"Float64"});
    grant("cl_khr_fp16", {"Float16"});
    if (extensions.contains("cl_khr_int64_base_atomics"))
      grant("cl_khr_int64_extended_atomics", {"Int64Atomics"});
    grant("cl_khr_subgroups", {"Groups", "SubgroupDispatch"});
    // The linker uses these where only some of a group's sub-groups arrive.
    if (extensions.contains("cl_khr_subgroup_shuffle") &&
        !target.quirks.has(Quirk::SubGroupsAreBarriers))
      addSubGroupShuffles(info.spirv);
    grant("cl_intel_subgroups", {"Groups", "SubgroupShuffleINTEL", "SPV_INTEL_subgroups"});
    if (extensions.contains("cl_ext_float_atomics")) {
      addFloatAtomicFeatures(info.spirv, 32, value<cl_bitfield>(singleAtomicCapabilities));
      addFloatAtomicFeatures(info.spirv, 64, value<cl_bitfield>(doubleAtomicCapabilities));
    }
  }

  void readIdentity(size_t position) {
    if (extensions.contains("cl_khr_pci_bus_info")) {
      const auto pci = value<cl_device_pci_bus_info_khr>(CL_DEVICE_PCI_BUS_INFO_KHR);
      info.pciAddress =
          pciAddressText(pci.pci_domain, pci.pci_bus, pci.pci_device, pci.pci_function);
    } else if (extensions.contains("cl_nv_device_attribute_query")) {
      info.pciAddress =
          pciAddressText(value<cl_uint>(nvidiaPciDomain), value<cl_uint>(nvidiaPciBus),
                         value<cl_uint>(nvidiaPciSlot), 0);
    }
    info.uid = extensions.contains("cl_khr_device_uuid")
                   ? uuidText(value<std::array<uint8_t, CL_UUID_SIZE_KHR>>(CL_DEVICE_UUID_KHR))
                   : concat(info.platform, '/', position);
  }

  void chooseBuildOptions() {
    // Intel's CPU runtime would use OpenCL 1.2's atomics, which take no generic pointer.
    target.buildOptions = "-cl-std=CL3.0";
    if (target.quirks.has(Quirk::RoundsDivisionUnannounced) ||
        (value<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) &
         CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0)
      target.buildOptions += " -cl-fp32-correctly-rounded-divide-sqrt";
    // For every kernel, since any pointer may lead to such an array.
    if (target.quirks.has(Quirk::NeedsFlagsForLargeArrays))
      target.buildOptions += " -cl-intel-greater-than-4GB-buffer-required";
  }

  OpenClTarget target;
  DeviceInfo info;
  std::set<std::string> extensions;
};

} // namespace

void findDevices(cl_platform_id platform, Findings &findings) {
  const cl_icd_dispatch &api = dispatchOf(platform);
  const std::string platformName = queryText(api.clGetPlatformInfo, platform, CL_PLATFORM_NAME,
                                             "clGetPlatformInfo", "its platform");
  cl_uint count = 0;
  const cl_int code = api.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  if (code == CL_DEVICE_NOT_FOUND)
    return;
  check(code, "clGetDeviceIDs", platformName);
  std::vector<cl_device_id> devices(count);
  check(api.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr),
        "clGetDeviceIDs", platformName);
  for (size_t position = 0; position < devices.size(); ++position) {
    OpenClDeviceReader reader(platform, devices[position], platformName);
    try {
      const DeviceInfo &info = findings.devices.emplace_back(reader.read(position)).info;
      const std::string remedy = Quirks::ofDevice(info).remedy(Quirk::HidesDoubles);
      if (!remedy.empty() && !info.spirv.features.contains("Float64"))
        findings.skipped.push_back(
            concat("doubles on ", info.name, " (", platformName, "): they are off. ", remedy));
    } catch (const Error &error) {
      findings.skipped.push_back(concat(reader.name(), " (", platformName, "): ", error.what()));
    }
  }
}

} // namespace ompspirv::opencl
