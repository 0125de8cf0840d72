#include "backends/opencl/Api.h"

#include "backends/DriverError.h"

namespace ompspirv::opencl {
namespace {

Diagnosis diagnose(cl_int code) {
#define CODE(name, cause)                                                                          \
  case name:                                                                                       \
    return {#name, Cause::cause};
  switch (code) {
    CODE(CL_DEVICE_NOT_FOUND, Other)
    CODE(CL_DEVICE_NOT_AVAILABLE, DeviceLost)
    CODE(CL_COMPILER_NOT_AVAILABLE, Other)
    CODE(CL_MEM_OBJECT_ALLOCATION_FAILURE, OutOfMemory)
    CODE(CL_OUT_OF_RESOURCES, OutOfResources)
    CODE(CL_OUT_OF_HOST_MEMORY, OutOfMemory)
    CODE(CL_PROFILING_INFO_NOT_AVAILABLE, Other)
    CODE(CL_BUILD_PROGRAM_FAILURE, Build)
    CODE(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, KernelFault)
    CODE(CL_INVALID_VALUE, Other)
    CODE(CL_INVALID_DEVICE, Other)
    CODE(CL_INVALID_CONTEXT, Other)
    CODE(CL_INVALID_COMMAND_QUEUE, KernelFault)
    CODE(CL_INVALID_BINARY, Build)
    CODE(CL_INVALID_BUILD_OPTIONS, Build)
    CODE(CL_INVALID_PROGRAM, Build)
    CODE(CL_INVALID_PROGRAM_EXECUTABLE, Build)
    CODE(CL_INVALID_KERNEL_NAME, Build)
    CODE(CL_INVALID_ARG_SIZE, Other)
    CODE(CL_INVALID_KERNEL_ARGS, Other)
    CODE(CL_INVALID_WORK_GROUP_SIZE, OutOfResources)
    CODE(CL_INVALID_GLOBAL_WORK_SIZE, OutOfResources)
    CODE(CL_INVALID_OPERATION, Other)
    CODE(CL_INVALID_BUFFER_SIZE, OutOfMemory)
    CODE(CL_PLATFORM_NOT_FOUND_KHR, Other)
  default:
    return {"an OpenCL error"};
  }
#undef CODE
}

} // namespace

void check(cl_int code, std::string_view call, std::string_view device, std::string_view log) {
  if (code != CL_SUCCESS)
    throwDriverError(call, device, code, diagnose(code), log);
}

} // namespace ompspirv::opencl
