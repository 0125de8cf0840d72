#include "backends/level_zero/Api.h"

#include "backends/DriverError.h"
#include "os/SharedLibrary.h"

namespace ompspirv::level_zero {
namespace {

Diagnosis diagnose(ze_result_t code) {
#define CODE(name, cause)                                                                          \
  case ZE_RESULT_ERROR_##name:                                                                     \
    return {"ZE_RESULT_ERROR_" #name, Cause::cause};
  switch (code) {
    CODE(DEVICE_LOST, DeviceLost)
    CODE(DEVICE_REQUIRES_RESET, DeviceLost)
    CODE(OUT_OF_HOST_MEMORY, OutOfMemory)
    CODE(OUT_OF_DEVICE_MEMORY, OutOfMemory)
    CODE(MODULE_BUILD_FAILURE, Build)
    CODE(MODULE_LINK_FAILURE, Build)
    CODE(INVALID_MODULE_UNLINKED, Build)
    CODE(INVALID_NATIVE_BINARY, Build)
    CODE(INVALID_KERNEL_NAME, Build)
    CODE(INVALID_GROUP_SIZE_DIMENSION, OutOfResources)
    CODE(INVALID_GLOBAL_WIDTH_DIMENSION, OutOfResources)
    CODE(UNSUPPORTED_SIZE, OutOfResources)
    CODE(INSUFFICIENT_PERMISSIONS, Other)
    CODE(NOT_AVAILABLE, Other)
    CODE(DEPENDENCY_UNAVAILABLE, Other)
    CODE(UNINITIALIZED, Other)
    CODE(UNSUPPORTED_VERSION, Other)
    CODE(UNSUPPORTED_FEATURE, Other)
    CODE(INVALID_ARGUMENT, Other)
    CODE(INVALID_NULL_HANDLE, Other)
    CODE(INVALID_NULL_POINTER, Other)
    CODE(HANDLE_OBJECT_IN_USE, Other)
    CODE(UNKNOWN, Other)
  default:
    return {"a Level Zero error"};
  }
#undef CODE
}

} // namespace

LevelZeroApi LevelZeroApi::load() {
  LevelZeroApi api;
  try {
    const SharedLibrary library("libze_loader.so.1");
#define BIND(name) library.bind(api.name, #name);
    OMP_SPIRV_LEVEL_ZERO_FUNCTIONS(BIND)
#undef BIND
  } catch (const Error &error) {
    throw Error(error.what(),
                ". For an Intel GPU, install the Level Zero loader (libze1), 1.8 or later");
  }
  return api;
}

void check(ze_result_t code, std::string_view call, std::string_view device, std::string_view log) {
  if (code != ZE_RESULT_SUCCESS)
    throwDriverError(call, device, code, diagnose(code), log);
}

} // namespace ompspirv::level_zero
