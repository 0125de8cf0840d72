#include "backends/opencl/Context.h"

#include "backends/opencl/PoclLoader.h"
#include "backends/opencl/Program.h"
#include "backends/opencl/Stream.h"
#include "common/Error.h"
#include "core/Arithmetic.h"
#include "os/KernelAddresses.h"

#include <array>
#include <cstdlib>

namespace ompspirv::opencl {
namespace {

/// The size of OpenCL's largest type, which is all that a driver must grant.
constexpr cl_uint alignment = 128;
/// CL_MEM_ALLOW_UNRESTRICTED_SIZE_INTEL, which no Khronos header has.
constexpr cl_bitfield unrestrictedSize = 1U << 23;

} // namespace

OpenClContext::OpenClContext(OpenClTarget chosen) : target(std::move(chosen)), api(*target.api) {
  const auto bind = [&]<class Function>(Function &function, const char *name) {
    function = reinterpret_cast<Function>(
        api.clGetExtensionFunctionAddressForPlatform(target.platform, name));
    if (function == nullptr)
      target.check(CL_INVALID_OPERATION,
                   concat("clGetExtensionFunctionAddressForPlatform(", name, ")"));
  };
  if (target.memoryApi == MemoryApi::Usm) {
    bind(usm.allocateHost, "clHostMemAllocINTEL");
    bind(usm.allocateDevice, "clDeviceMemAllocINTEL");
    bind(usm.allocateShared, "clSharedMemAllocINTEL");
    bind(usm.free, "clMemBlockingFreeINTEL");
    bind(usm.copy, "clEnqueueMemcpyINTEL");
    bind(usm.fill, "clEnqueueMemFillINTEL");
  }
  const std::array<cl_context_properties, 3> properties{
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(target.platform), 0};
  cl_int code = CL_SUCCESS;
  handle = api.clCreateContext(properties.data(), 1, &target.device, nullptr, nullptr, &code);
  target.check(code, "clCreateContext");
  if (target.quirks.has(Quirk::LoadsKernelsWithDlopen))
    rememberPoclLoads(reinterpret_cast<const void *>(api.clFinish));
  if (target.quirks.has(Quirk::GeneratesCodeInMemory))
    CodeCollector::watchDriver(reinterpret_cast<const void *>(api.clFinish));
}

void *OpenClContext::allocate(uint64_t size, MemoryKind kind) {
  return target.memoryApi == MemoryApi::Usm ? allocateUsm(size, kind) : allocateSvm(size, kind);
}

void *OpenClContext::allocateUsm(uint64_t size, MemoryKind kind) {
  const std::array<cl_mem_properties_intel, 3> large{CL_MEM_FLAGS, unrestrictedSize, 0};
  const cl_mem_properties_intel *properties =
      size > target.maxAllocation && target.quirks.has(Quirk::NeedsFlagsForLargeArrays)
          ? large.data()
          : nullptr;
  cl_int code = CL_SUCCESS;
  void *address = nullptr;
  const char *call = nullptr;
  if (kind == MemoryKind::Host) {
    call = "clHostMemAllocINTEL";
    address = usm.allocateHost(handle, properties, size, alignment, &code);
  } else if (kind == MemoryKind::Device) {
    call = "clDeviceMemAllocINTEL";
    address = usm.allocateDevice(handle, target.device, properties, size, alignment, &code);
  } else {
    call = "clSharedMemAllocINTEL";
    address = usm.allocateShared(handle, target.device, properties, size, alignment, &code);
  }
  if (code == CL_OUT_OF_RESOURCES || code == CL_OUT_OF_HOST_MEMORY ||
      code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_INVALID_BUFFER_SIZE)
    return nullptr;
  target.check(code, call);
  return address;
}

void *OpenClContext::allocateSvm(uint64_t size, MemoryKind kind) {
  const bool isSystem = target.memoryApi == MemoryApi::SystemSvm;
  if (isSystem && size > target.maxAllocation) {
    void *address = std::aligned_alloc(alignment, roundUp(size, alignment));
    const std::scoped_lock lock(mutex);
    if (address != nullptr)
      systemAllocations.insert(address);
    return address;
  }
  const bool hostUsesIt = isSystem || kind != MemoryKind::Device;
  if (hostUsesIt && !target.hasFineGrainBuffers)
    throw Error(target.name, " has no memory that host and device can both use. Use device memory "
                             "and copies, or another device");
  void *address = api.clSVMAlloc(
      handle, CL_MEM_READ_WRITE | (hostUsesIt ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0), size, alignment);
  if (address != nullptr && !isSystem) {
    const std::scoped_lock lock(mutex);
    svmAllocations.push_back(address);
  }
  return address;
}

void OpenClContext::free(void *address, MemoryKind /*kind*/) {
  if (target.memoryApi == MemoryApi::Usm) {
    target.check(usm.free(handle, address), "clMemBlockingFreeINTEL");
    return;
  }
  const std::scoped_lock lock(mutex);
  if (systemAllocations.erase(address) != 0) {
    std::free(address);
    return;
  }
  // Every kernel in flight was told that it may use this allocation.
  std::erase(svmAllocations, address);
  for (cl_command_queue queue : queues)
    target.check(api.clFinish(queue), "clFinish");
  api.clSVMFree(handle, address);
}

std::shared_lock<std::shared_mutex> OpenClContext::declareAllocations(cl_kernel kernel) {
  if (target.memoryApi != MemoryApi::BufferSvm)
    return {};
  std::shared_lock lock(mutex);
  if (!svmAllocations.empty())
    target.check(api.clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                         std::span(svmAllocations).size_bytes(),
                                         static_cast<const void *>(svmAllocations.data())),
                 "clSetKernelExecInfo");
  return lock;
}

cl_command_queue OpenClContext::createQueue(cl_queue_properties flags) const {
  const std::array<cl_queue_properties, 3> properties{CL_QUEUE_PROPERTIES, flags, 0};
  cl_int code = CL_SUCCESS;
  cl_command_queue queue = api.clCreateCommandQueueWithProperties(
      handle, target.device, flags != 0 ? properties.data() : nullptr, &code);
  target.check(code, "clCreateCommandQueueWithProperties");
  return queue;
}

std::unique_ptr<DriverStream> OpenClContext::createStream(bool timed) {
  cl_command_queue queue = createQueue(timed ? CL_QUEUE_PROFILING_ENABLE : 0);
  if (target.memoryApi == MemoryApi::BufferSvm) {
    const std::scoped_lock lock(mutex);
    queues.push_back(queue);
  }
  return std::make_unique<OpenClStream>(*this, queue);
}

std::unique_ptr<DriverProgram> OpenClContext::build(KernelCode spirv) {
  cl_int code = CL_SUCCESS;
  cl_program program =
      api.clCreateProgramWithIL(handle, spirv.bytes.data(), spirv.bytes.size(), &code);
  target.check(code, "clCreateProgramWithIL");
  return std::make_unique<OpenClProgram>(target, program, spirv.entryPoint);
}

Fit OpenClContext::fitOf(const std::string &architecture) const {
  return target.quirks.has(Quirk::TakesOclocBinaries) && !architecture.starts_with("sm_")
             ? Fit::NeedsBuild
             : Fit::None;
}

std::unique_ptr<DriverProgram> OpenClContext::load(KernelCode binary) {
  const size_t size = binary.bytes.size();
  const auto *bytes = reinterpret_cast<const unsigned char *>(binary.bytes.data());
  cl_int code = CL_SUCCESS;
  cl_program program =
      api.clCreateProgramWithBinary(handle, 1, &target.device, &size, &bytes, nullptr, &code);
  target.check(code, "clCreateProgramWithBinary");
  return std::make_unique<OpenClProgram>(target, program, binary.entryPoint);
}

} // namespace ompspirv::opencl
