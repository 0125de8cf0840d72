#include "backends/level_zero/Context.h"

#include "backends/level_zero/Program.h"
#include "backends/level_zero/Stream.h"
#include "common/Error.h"

namespace ompspirv::level_zero {

LevelZeroContext::LevelZeroContext(LevelZeroTarget chosen)
    : target(std::move(chosen)), api(target.api) {
  const ze_context_desc_t description{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  target.check(api.zeContextCreate(target.driver, &description, &target.context),
               "zeContextCreate");
}

void *LevelZeroContext::allocate(uint64_t size, MemoryKind kind) {
  constexpr size_t alignment = 256;
  const ze_relaxed_allocation_limits_exp_desc_t large{
      ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC, nullptr,
      ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE};
  const void *extension =
      size > target.properties.maxMemAllocSize && target.allowsLargeAllocations ? &large : nullptr;
  const ze_device_mem_alloc_desc_t onDevice{ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC, extension};
  const ze_host_mem_alloc_desc_t onHost{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC, extension};

  void *address = nullptr;
  const auto result = [&](ze_result_t code, const char *call) {
    if (code != ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY &&
        code != ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY && code != ZE_RESULT_ERROR_UNSUPPORTED_SIZE)
      target.check(code, call);
    return code == ZE_RESULT_SUCCESS ? address : nullptr;
  };
  if (kind == MemoryKind::Device)
    return result(
        api.zeMemAllocDevice(target.context, &onDevice, size, alignment, target.device, &address),
        "zeMemAllocDevice");
  if (kind == MemoryKind::Host)
    return result(api.zeMemAllocHost(target.context, &onHost, size, alignment, &address),
                  "zeMemAllocHost");
  return result(api.zeMemAllocShared(target.context, &onDevice, &onHost, size, alignment,
                                     target.device, &address),
                "zeMemAllocShared");
}

void LevelZeroContext::free(void *address, MemoryKind /*kind*/) {
  // A shared library's exit handlers can run after the driver's, which has then freed everything.
  if (const ze_result_t code = api.zeMemFree(target.context, address);
      code != ZE_RESULT_ERROR_UNINITIALIZED)
    target.check(code, "zeMemFree");
}

std::unique_ptr<DriverStream> LevelZeroContext::createStream(bool timed) {
  return std::make_unique<LevelZeroStream>(target, streamCount++, plainEvents,
                                           timed ? timedEvents : plainEvents);
}

std::unique_ptr<DriverProgram> LevelZeroContext::build(KernelCode spirv) {
  return std::make_unique<LevelZeroProgram>(target, ZE_MODULE_FORMAT_IL_SPIRV, spirv);
}

Fit LevelZeroContext::fitOf(const std::string &architecture) const {
  // Only the driver knows which of ocloc's names stand for this device.
  return architecture.starts_with("sm_") ? Fit::None : Fit::NeedsBuild;
}

std::unique_ptr<DriverProgram> LevelZeroContext::load(KernelCode binary) {
  return std::make_unique<LevelZeroProgram>(target, ZE_MODULE_FORMAT_NATIVE, binary);
}

} // namespace ompspirv::level_zero
