// Modules, their build logs and their kernels.
#include "Binaries.h"
#include "State.h"
#include "common/Error.h"
#include "kernels/SpirvModule.h"

#include <cstring>

namespace ompspirv::mock {
namespace {

struct BuildLog : Object {
  [[nodiscard]] const char *nameIfLeaked() const override { return "build log"; }

  std::string text;
};

ze_result_t giveBytes(std::string_view bytes, size_t *size, void *destination) {
  require(destination == nullptr || *size >= bytes.size(), "a buffer is too small for its answer");
  if (destination != nullptr)
    std::memcpy(destination, bytes.data(), bytes.size());
  *size = bytes.size();
  return ZE_RESULT_SUCCESS;
}

/// Throws `Error` with the build log.
ze_result_t build(Module &module, const ze_module_desc_t &description) {
  const std::string_view input(reinterpret_cast<const char *>(description.pInputModule),
                               description.inputSize);
  std::optional<Binary> binary =
      Binary{input, description.pBuildFlags != nullptr ? description.pBuildFlags : ""};
  if (description.format == ZE_MODULE_FORMAT_NATIVE)
    binary = readBinary(input);
  else
    note(concat("build ", binary->buildOptions));
  if (!binary)
    return ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
  module.spirv = binary->spirv;
  module.buildOptions = binary->buildOptions;
  const std::string_view executable = binary->executable;
  if (lacks("compiler"))
    throw Error("error: the mock compiler was told to fail");

  // Real drivers crash on these.
  ModuleSummary summary;
  try {
    summary = summarizeModule(module.spirv);
    if (executable.empty())
      validateModule(module.spirv);
  } catch (const Error &error) {
    violation(concat("a damaged module reached the driver: ", error.what()));
  }
  if (const std::string unmet = unmetNeeds(summary, supportedSpirv()); !unmet.empty())
    violation("a module that needs " + unmet + " reached a device without it");
  module.entryPoint = summary.entryPoint;
  module.parameterCount = summary.parameterCount.value_or(0);
  module.program = executable.empty()
                       ? state().executor->build({module.spirv, module.entryPoint.c_str()})
                       : state().executor->load({executable, module.entryPoint.c_str()});
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleCreate(ze_context_handle_t context, ze_device_handle_t device,
                           const ze_module_desc_t *description, ze_module_handle_t *handle,
                           ze_module_build_log_handle_t *logHandle) {
  requireType(description, ZE_STRUCTURE_TYPE_MODULE_DESC);
  const auto module = std::make_shared<Module>();
  const auto log = std::make_shared<BuildLog>();
  ze_result_t result = ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
  try {
    result = build(*module, *description);
  } catch (const Error &error) {
    log->text = error.what();
  }
  const std::scoped_lock lock(state().mutex);
  state().find<Gpu>(device);
  module->context = state().find<DriverContext>(context).get();
  if (logHandle != nullptr)
    state().add(log, logHandle);
  if (result == ZE_RESULT_SUCCESS)
    state().add(module, handle);
  return result;
}

ze_result_t zeModuleDestroy(ze_module_handle_t handle) {
  const std::scoped_lock lock(state().mutex);
  require(state().take<Module>(handle)->kernels == 0 || failingCall() == "zeKernelDestroy",
          "a module is destroyed before its kernels");
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleGetNativeBinary(ze_module_handle_t handle, size_t *size, uint8_t *binary) {
  std::unique_lock lock(state().mutex);
  const auto module = state().find<Module>(handle);
  lock.unlock();
  return giveBytes(writeBinary({module->spirv, module->buildOptions, module->program->binary()}),
                   size, binary);
}

ze_result_t zeModuleBuildLogGetString(ze_module_build_log_handle_t handle, size_t *size,
                                      char *text) {
  const std::scoped_lock lock(state().mutex);
  return giveBytes(state().find<BuildLog>(handle)->text + '\0', size, text);
}

ze_result_t zeModuleBuildLogDestroy(ze_module_build_log_handle_t handle) {
  const std::scoped_lock lock(state().mutex);
  state().take<BuildLog>(handle);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelCreate(ze_module_handle_t module, const ze_kernel_desc_t *description,
                           ze_kernel_handle_t *handle) {
  requireType(description, ZE_STRUCTURE_TYPE_KERNEL_DESC);
  const std::scoped_lock lock(state().mutex);
  const auto kernel = std::make_shared<KernelState>();
  kernel->module = state().find<Module>(module);
  if (lacks("kernels") || description->pKernelName != kernel->module->entryPoint)
    return ZE_RESULT_ERROR_INVALID_KERNEL_NAME;
  kernel->arguments.resize(kernel->module->parameterCount);
  ++kernel->module->kernels;
  state().add(kernel, handle);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelDestroy(ze_kernel_handle_t handle) {
  const std::scoped_lock lock(state().mutex);
  const auto kernel = state().take<KernelState>(handle);
  require(kernel->pendingCommands == 0 || !failingCall().empty(),
          "a kernel is destroyed before its launch has finished");
  --kernel->module->kernels;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelGetProperties(ze_kernel_handle_t handle, ze_kernel_properties_t *properties) {
  requireType(properties, ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES);
  const std::scoped_lock lock(state().mutex);
  const Module &module = *state().find<KernelState>(handle)->module;
  properties->numKernelArgs = module.parameterCount;
  properties->maxSubgroupSize = 16;
  properties->maxNumSubgroups = maxGroupSize / 16;
  properties->localMemSize = static_cast<uint32_t>(module.program->staticLocalBytes);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelSetIndirectAccess(ze_kernel_handle_t handle,
                                      ze_kernel_indirect_access_flags_t flags) {
  const std::scoped_lock lock(state().mutex);
  const auto kernel = state().find<KernelState>(handle);
  require(!kernel->indirectAccess, "indirect access is set twice, which stalls real drivers");
  kernel->indirectAccess = flags;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelSetGroupSize(ze_kernel_handle_t handle, uint32_t x, uint32_t y, uint32_t z) {
  if (x == 0 || x > maxGroupSize || y != 1 || z != 1)
    return ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION;
  const std::scoped_lock lock(state().mutex);
  state().find<KernelState>(handle)->groupSize = x;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelSetArgumentValue(ze_kernel_handle_t handle, uint32_t index, size_t size,
                                     const void *value) {
  const std::scoped_lock lock(state().mutex);
  const auto kernel = state().find<KernelState>(handle);
  if (index >= kernel->arguments.size())
    return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX;
  const bool isLocal = value == nullptr && index + 1 == kernel->arguments.size();
  if (isLocal ? size == 0 || size > localMemoryBytes : value == nullptr || size != sizeof(uint64_t))
    return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE;
  kernel->arguments[index] = isLocal ? size : *static_cast<const uint64_t *>(value);
  kernel->lastIsLocal |= isLocal;
  return ZE_RESULT_SUCCESS;
}

} // namespace

TABLE(Module, module) {
  table.pfnCreate = ENTRY(zeModuleCreate);
  table.pfnDestroy = ENTRY(zeModuleDestroy);
  table.pfnGetNativeBinary = ENTRY(zeModuleGetNativeBinary);
}

TABLE(ModuleBuildLog, module_build_log) {
  table.pfnGetString = ENTRY(zeModuleBuildLogGetString);
  table.pfnDestroy = ENTRY(zeModuleBuildLogDestroy);
}

TABLE(Kernel, kernel) {
  table.pfnCreate = ENTRY(zeKernelCreate);
  table.pfnDestroy = ENTRY(zeKernelDestroy);
  table.pfnGetProperties = ENTRY(zeKernelGetProperties);
  table.pfnSetIndirectAccess = ENTRY(zeKernelSetIndirectAccess);
  table.pfnSetGroupSize = ENTRY(zeKernelSetGroupSize);
  table.pfnSetArgumentValue = ENTRY(zeKernelSetArgumentValue);
}

} // namespace ompspirv::mock
