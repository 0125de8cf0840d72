#include "backends/opencl/Program.h"

#include <algorithm>
#include <tuple>

namespace ompspirv::opencl {

OpenClProgram::OpenClProgram(const OpenClTarget &target, cl_program unbuilt, const char *entryPoint)
    : target(target), program(unbuilt, target.api->clReleaseProgram),
      kernel(nullptr, target.api->clReleaseKernel) {
  const cl_icd_dispatch &api = *target.api;
  cl_int code =
      api.clBuildProgram(unbuilt, 1, &target.device, target.buildOptions.c_str(), nullptr, nullptr);
  if (code != CL_SUCCESS)
    target.check(code, "clBuildProgram", buildLog());
  // Intel's GPU compiler can report success and leave the kernel out.
  kernel.reset(api.clCreateKernel(unbuilt, entryPoint, &code));
  if (code != CL_SUCCESS)
    target.check(code, "clCreateKernel", buildLog());

  if (target.memoryApi == MemoryApi::Usm)
    for (const cl_kernel_exec_info flag : {CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
                                           CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
                                           CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL}) {
      const cl_bool on = CL_TRUE;
      target.check(api.clSetKernelExecInfo(handle(), flag, sizeof on, &on), "clSetKernelExecInfo");
    }
  readLimits();
  // Asking for the size makes the driver generate and open the code now, on this thread, and not on
  // one of its own at the first launch.
  if (target.quirks.has(Quirk::LoadsKernelsWithDlopen))
    std::ignore = binarySize();
}

void OpenClProgram::readLimits() {
  const auto query = [&](cl_kernel_work_group_info what) {
    uint64_t value = 0;
    target.check(target.api->clGetKernelWorkGroupInfo(handle(), target.device, what, sizeof value,
                                                      &value, nullptr),
                 "clGetKernelWorkGroupInfo");
    return value;
  };
  maxThreads = static_cast<uint32_t>(query(CL_KERNEL_WORK_GROUP_SIZE));
  staticLocalBytes = query(CL_KERNEL_LOCAL_MEM_SIZE);
  // OpenCL does not say.
  residentThreads = target.quirks.has(Quirk::CountsVectorEnginesAsUnits) ? 256 : 1024;
}

ThreadResources OpenClProgram::resources() const {
  if (!target.quirks.has(Quirk::ReportsSpills))
    return {};
  /// CL_KERNEL_REGISTER_COUNT_INTEL, which older headers and drivers lack.
  constexpr cl_kernel_work_group_info registerCount = 0x425b;
  const auto query = [&](cl_kernel_work_group_info what) -> std::optional<uint32_t> {
    uint64_t value = 0;
    if (target.api->clGetKernelWorkGroupInfo(handle(), target.device, what, sizeof value, &value,
                                             nullptr) != CL_SUCCESS)
      return std::nullopt;
    return static_cast<uint32_t>(value);
  };
  return {query(registerCount), query(CL_KERNEL_SPILL_MEM_SIZE_INTEL)};
}

std::string OpenClProgram::buildLog() const {
  const auto query = target.api->clGetProgramBuildInfo;
  size_t size = 0;
  query(program.get(), target.device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::string log(size, '\0');
  query(program.get(), target.device, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
  log.resize(std::min(log.find('\0'), log.size()));
  return log;
}

size_t OpenClProgram::binarySize() const {
  size_t size = 0;
  target.check(target.api->clGetProgramInfo(program.get(), CL_PROGRAM_BINARY_SIZES, sizeof size,
                                            &size, nullptr),
               "clGetProgramInfo");
  return size;
}

std::string OpenClProgram::binary() const {
  const size_t size = binarySize();
  std::string bytes(size, '\0');
  char *destination = bytes.data();
  if (size != 0)
    target.check(target.api->clGetProgramInfo(program.get(), CL_PROGRAM_BINARIES,
                                              sizeof destination, static_cast<void *>(&destination),
                                              nullptr),
                 "clGetProgramInfo");
  return bytes;
}

std::unique_lock<std::mutex> OpenClProgram::setArguments(std::span<const uint64_t> arguments,
                                                         std::optional<uint64_t> localBytes) {
  std::unique_lock lock(mutex);
  currentArguments.resize(arguments.size() + 1);
  // Most arguments are the same from one launch to the next.
  const auto set = [&](size_t index, uint64_t value, size_t size, const void *bytes) {
    if (currentArguments[index] == value)
      return;
    currentArguments[index].reset();
    target.check(target.api->clSetKernelArg(handle(), static_cast<cl_uint>(index), size, bytes),
                 "clSetKernelArg");
    currentArguments[index] = value;
  };
  for (size_t index = 0; index < arguments.size(); ++index)
    set(index, arguments[index], sizeof(uint64_t), &arguments[index]);
  // OpenCL refuses an empty block of local memory.
  if (localBytes)
    set(arguments.size(), *localBytes, std::max<size_t>(*localBytes, 1), nullptr);
  return lock;
}

} // namespace ompspirv::opencl
