#include "backends/level_zero/Program.h"

#include <algorithm>

namespace ompspirv::level_zero {

LevelZeroProgram::LevelZeroProgram(const LevelZeroTarget &target, ze_module_format_t format,
                                   KernelCode code)
    : target(target), api(target.api), module(nullptr, api.zeModuleDestroy),
      kernel(nullptr, api.zeKernelDestroy) {
  const ze_module_desc_t description{ZE_STRUCTURE_TYPE_MODULE_DESC,
                                     nullptr,
                                     format,
                                     code.bytes.size(),
                                     reinterpret_cast<const uint8_t *>(code.bytes.data()),
                                     target.buildOptions.c_str()};
  ze_module_handle_t built = nullptr;
  ze_module_build_log_handle_t logHandle = nullptr;
  const ze_result_t result =
      api.zeModuleCreate(target.context, target.device, &description, &built, &logHandle);
  const std::string log = takeText(logHandle);
  target.check(result, "zeModuleCreate", log);
  module.reset(built);

  // Intel's GPU compiler can report success and leave the kernel out.
  const ze_kernel_desc_t entry{ZE_STRUCTURE_TYPE_KERNEL_DESC, nullptr, 0, code.entryPoint};
  ze_kernel_handle_t created = nullptr;
  target.check(api.zeKernelCreate(built, &entry, &created), "zeKernelCreate", log);
  kernel.reset(created);
  // Once, and not at each launch, where it would serialise the host's threads.
  target.check(api.zeKernelSetIndirectAccess(created, ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST |
                                                          ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
                                                          ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED),
               "zeKernelSetIndirectAccess");
  readLimits();
}

std::string LevelZeroProgram::takeText(ze_module_build_log_handle_t log) const {
  if (log == nullptr)
    return {};
  size_t size = 0;
  api.zeModuleBuildLogGetString(log, &size, nullptr);
  std::string text(size, '\0');
  api.zeModuleBuildLogGetString(log, &size, text.data());
  api.zeModuleBuildLogDestroy(log);
  text.resize(std::min(text.find('\0'), text.size()));
  return text;
}

void LevelZeroProgram::readLimits() {
  ze_kernel_properties_t properties{ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
  target.check(api.zeKernelGetProperties(handle(), &properties), "zeKernelGetProperties");
  staticLocalBytes = properties.localMemSize;
  spillBytes = properties.spillMemSize;
  // A kernel that needs many registers is compiled narrower, and then a group holds fewer threads.
  const uint32_t width = std::max(properties.maxSubgroupSize, 1U);
  maxThreads =
      properties.maxNumSubgroups != 0 ? properties.maxNumSubgroups * width : target.maxThreads;
  residentThreads = target.properties.numEUsPerSubslice * target.properties.numThreadsPerEU * width;
}

std::string LevelZeroProgram::binary() const {
  size_t size = 0;
  target.check(api.zeModuleGetNativeBinary(module.get(), &size, nullptr),
               "zeModuleGetNativeBinary");
  std::string bytes(size, '\0');
  target.check(
      api.zeModuleGetNativeBinary(module.get(), &size, reinterpret_cast<uint8_t *>(bytes.data())),
      "zeModuleGetNativeBinary");
  return bytes;
}

std::unique_lock<std::mutex> LevelZeroProgram::configure(const Grid &grid,
                                                         std::span<const uint64_t> arguments) {
  std::unique_lock lock(mutex);
  if (groupSize != grid.groupSize) {
    target.check(api.zeKernelSetGroupSize(handle(), grid.groupSize, 1, 1), "zeKernelSetGroupSize");
    groupSize = grid.groupSize;
  }
  uint32_t index = 0;
  for (const uint64_t &argument : arguments)
    target.check(api.zeKernelSetArgumentValue(handle(), index++, sizeof argument, &argument),
                 "zeKernelSetArgumentValue");
  if (grid.localBytes)
    target.check(api.zeKernelSetArgumentValue(handle(), index,
                                              std::max<size_t>(*grid.localBytes, 1), nullptr),
                 "zeKernelSetArgumentValue");
  return lock;
}

} // namespace ompspirv::level_zero
