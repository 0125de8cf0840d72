// An OpenCL driver that passes calls on to a real CPU driver, makes any of them fail on request,
// and can present the device as a GPU, with the rules for memory that such a GPU has.
#define CL_TARGET_OPENCL_VERSION 300
#include "Controls.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <tuple>

namespace ompspirv::mock {
namespace {

constexpr cl_ulong maxAllocation = (cl_ulong{4} << 30) - 4096;
constexpr cl_bitfield unrestrictedSize = 1U << 23;
constexpr std::string_view largeBufferOption = "-cl-intel-greater-than-4GB-buffer-required";
constexpr std::string_view usmExtension = "cl_intel_unified_shared_memory";

bool isIntelGpu() { return control("OMP_SPIRV_MOCK_DEVICE") == "intel-gpu"; }
bool isSvmGpu() { return control("OMP_SPIRV_MOCK_DEVICE") == "svm-gpu"; }

struct State {
  cl_icd_dispatch table{};
  const cl_icd_dispatch *platform = &table;
  const cl_icd_dispatch *real = nullptr;
  cl_platform_id realPlatform = nullptr;

  std::mutex mutex;
  std::set<void *> allocations;
  /// What each kernel has been told that it may reach.
  std::map<cl_kernel, std::set<void *>> listedAllocations;
  std::map<cl_kernel, std::set<cl_kernel_exec_info>> indirectAccess;
};

State &state() {
  static State &only = *new State;
  return only;
}

const cl_icd_dispatch &real() { return *state().real; }

/// OpenCL reports a failure as the result, or in the last parameter, or with a null pointer.
template <class Function, class... Arguments>
auto callOrFail(const char *name, Function function, Arguments... arguments) {
  using Result = decltype(function(arguments...));
  const std::optional<int64_t> code = intercept(name, CL_INVALID_OPERATION);
  if (!code)
    return function(arguments...);
  const auto last = std::get<sizeof...(arguments) - 1>(std::tuple(arguments...));
  if constexpr (std::is_same_v<decltype(last), cl_int *const>)
    *last = static_cast<cl_int>(*code);
  if constexpr (std::is_same_v<Result, cl_int>)
    return static_cast<cl_int>(*code);
  else
    return Result();
}

#define ENTRY(name, function)                                                                      \
  [](auto... arguments) {                                                                          \
    return callOrFail(#name, [](auto... given) { return function(given...); }, arguments...);      \
  }
#define PASS_ON(name) table.name = ENTRY(name, real().name)
#define REPLACE(name, function) table.name = ENTRY(name, function)

cl_int answer(std::span<const std::byte> bytes, size_t capacity, void *value, size_t *size) {
  require(value == nullptr || capacity >= bytes.size(), "a buffer is too small for its answer");
  if (value != nullptr)
    std::memcpy(value, bytes.data(), bytes.size());
  if (size != nullptr)
    *size = bytes.size();
  return CL_SUCCESS;
}

std::string gpuExtensions(cl_device_id device) {
  std::array<char, 16384> buffer{};
  real().clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, buffer.size(), buffer.data(), nullptr);
  std::string names = buffer.data();
  const auto remove = [&names](const std::string &name) {
    if (const size_t at = names.find(name + ' '); at != std::string::npos)
      names.erase(at, name.size());
  };
  remove(std::string(usmExtension));
  if (lacks("int64-atomics"))
    remove("cl_khr_int64_base_atomics");
  return names.append(" cl_khr_pci_bus_info ").append(isIntelGpu() ? usmExtension : "");
}

cl_int getDeviceInfo(cl_device_id device, cl_device_info what, auto... destination) {
  const auto give = [&](auto value) {
    return answer(std::as_bytes(std::span(&value, 1)), destination...);
  };
  const auto giveText = [&](const std::string &text) {
    return answer(std::as_bytes(std::span(text.c_str(), text.size() + 1)), destination...);
  };
  if (!isIntelGpu() && !isSvmGpu())
    return real().clGetDeviceInfo(device, what, destination...);
  switch (what) {
  case CL_DEVICE_NAME:
    return giveText("Mock GPU");
  case CL_DEVICE_EXTENSIONS:
    return giveText(gpuExtensions(device));
  case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
    return give(cl_bool{!lacks("generic-pointers")});
  case CL_DEVICE_TYPE:
    return give(cl_device_type{CL_DEVICE_TYPE_GPU});
  case CL_DEVICE_VENDOR_ID:
    return give(cl_uint{isIntelGpu() ? 0x8086U : 0x1234U});
  case CL_DEVICE_PCI_BUS_INFO_KHR:
    return give(cl_device_pci_bus_info_khr{0, firstPciBus + (isIntelGpu() ? 0 : 16), 0, 0});
  case CL_DEVICE_SVM_CAPABILITIES:
    return give(cl_device_svm_capabilities{CL_DEVICE_SVM_COARSE_GRAIN_BUFFER |
                                           CL_DEVICE_SVM_FINE_GRAIN_BUFFER});
  case CL_DEVICE_GLOBAL_MEM_SIZE:
    return give(isIntelGpu() ? cl_ulong{8} << 30 : maxAllocation);
  case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
    return give(maxAllocation);
  default:
    return real().clGetDeviceInfo(device, what, destination...);
  }
}

cl_int getPlatformInfo(cl_platform_id /*platform*/, auto... rest) {
  return real().clGetPlatformInfo(state().realPlatform, rest...);
}

cl_int getDeviceIds(cl_platform_id /*platform*/, auto... rest) {
  return real().clGetDeviceIDs(state().realPlatform, rest...);
}

cl_context createContext(const cl_context_properties * /*properties*/, auto... rest) {
  const std::array<cl_context_properties, 3> properties{
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(state().realPlatform), 0};
  return real().clCreateContext(properties.data(), rest...);
}

cl_int buildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *given, auto... rest) {
  std::string options = given;
  const size_t position = options.find(largeBufferOption);
  require((position != std::string::npos) == isIntelGpu(),
          "the 4 GB build option is for Intel's GPUs, and they need it");
  if (isIntelGpu())
    options.erase(position, largeBufferOption.size());
  if (lacks("compiler"))
    options += " -an-option-that-the-compiler-lacks";
  return real().clBuildProgram(program, count, devices, options.c_str(), rest...);
}

void *remember(void *address) {
  const std::scoped_lock lock(state().mutex);
  if (address != nullptr)
    state().allocations.insert(address);
  return address;
}

void forget(void *address) {
  const std::scoped_lock lock(state().mutex);
  require(state().allocations.erase(address) == 1, "memory is freed twice, or was never allocated");
}

void *allocateSvm(auto... arguments) { return remember(real().clSVMAlloc(arguments...)); }

void freeSvm(cl_context context, void *address) {
  forget(address);
  real().clSVMFree(context, address);
}

/// The real device reaches all of the process's memory.
void *allocateUsm(const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
                  cl_int *code) {
  const bool mayBeLarge = properties != nullptr && properties[0] == CL_MEM_FLAGS &&
                          (properties[1] & unrestrictedSize) != 0;
  *code = size > maxAllocation && !mayBeLarge ? CL_INVALID_BUFFER_SIZE : CL_SUCCESS;
  return *code == CL_SUCCESS ? remember(std::aligned_alloc(alignment, size)) : nullptr;
}

void *allocateHostUsm(cl_context /*context*/, auto... rest) { return allocateUsm(rest...); }
void *allocateDeviceUsm(cl_context /*context*/, cl_device_id /*device*/, auto... rest) {
  return allocateUsm(rest...);
}

cl_int freeUsm(cl_context /*context*/, void *address) {
  forget(address);
  std::free(address);
  return CL_SUCCESS;
}

void *findExtension(cl_platform_id /*platform*/, const char *wanted) {
#define OFFER(name, function)                                                                      \
  if (std::strcmp(wanted, #name) == 0)                                                             \
  return reinterpret_cast<void *>(static_cast<name##_fn>(ENTRY(name, function)))
  OFFER(clHostMemAllocINTEL, allocateHostUsm);
  OFFER(clDeviceMemAllocINTEL, allocateDeviceUsm);
  OFFER(clSharedMemAllocINTEL, allocateDeviceUsm);
  OFFER(clMemBlockingFreeINTEL, freeUsm);
  OFFER(clEnqueueMemcpyINTEL, real().clEnqueueSVMMemcpy);
  OFFER(clEnqueueMemFillINTEL, real().clEnqueueSVMMemFill);
#undef OFFER
  return nullptr;
}

cl_int setKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info what, size_t size,
                         const void *value) {
  const std::scoped_lock lock(state().mutex);
  const std::span list(static_cast<void *const *>(value), size / sizeof(void *));
  if (what == CL_KERNEL_EXEC_INFO_SVM_PTRS)
    state().listedAllocations[kernel] = {list.begin(), list.end()};
  else if (*static_cast<const cl_bool *>(value) == CL_TRUE)
    state().indirectAccess[kernel].insert(what);
  return CL_SUCCESS;
}

cl_int releaseKernel(cl_kernel kernel) {
  const std::scoped_lock lock(state().mutex);
  state().listedAllocations.erase(kernel);
  state().indirectAccess.erase(kernel);
  return real().clReleaseKernel(kernel);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, auto... rest) {
  const std::scoped_lock lock(state().mutex);
  require(!isIntelGpu() || state().indirectAccess[kernel].size() == 3,
          "a kernel is launched without all three flags for indirect access");
  // Another thread may have allocated more since, but that cannot be meant for this launch.
  const std::set<void *> &listed = state().listedAllocations[kernel];
  require(!isSvmGpu() || (std::ranges::includes(state().allocations, listed) &&
                          listed.empty() == state().allocations.empty()),
          "a kernel is launched with no list of allocations, or with a freed one in it");
  return real().clEnqueueNDRangeKernel(queue, kernel, rest...);
}

/// As with a real driver, nothing else shows that a command was accepted and then failed.
cl_int getEventStatus(cl_event event, cl_event_info what, auto... destination) {
  cl_command_type type = 0;
  real().clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr);
  const cl_int failure = CL_OUT_OF_RESOURCES;
  if (lacks(type == CL_COMMAND_NDRANGE_KERNEL ? "kernels" : "transfers"))
    return answer(std::as_bytes(std::span(&failure, 1)), destination...);
  return real().clGetEventInfo(event, what, destination...);
}

void fillTable(cl_icd_dispatch &table) {
  REPLACE(clGetPlatformInfo, getPlatformInfo);
  REPLACE(clGetDeviceIDs, getDeviceIds);
  REPLACE(clGetDeviceInfo, getDeviceInfo);
  REPLACE(clCreateContext, createContext);
  REPLACE(clBuildProgram, buildProgram);
  REPLACE(clSVMAlloc, allocateSvm);
  REPLACE(clSVMFree, freeSvm);
  REPLACE(clGetExtensionFunctionAddressForPlatform, findExtension);
  REPLACE(clSetKernelExecInfo, setKernelExecInfo);
  REPLACE(clReleaseKernel, releaseKernel);
  REPLACE(clEnqueueNDRangeKernel, launch);
  PASS_ON(clCreateCommandQueueWithProperties);
  PASS_ON(clCreateProgramWithIL);
  PASS_ON(clCreateProgramWithBinary);
  PASS_ON(clGetProgramInfo);
  PASS_ON(clGetProgramBuildInfo);
  PASS_ON(clReleaseProgram);
  PASS_ON(clCreateKernel);
  PASS_ON(clGetKernelWorkGroupInfo);
  PASS_ON(clSetKernelArg);
  PASS_ON(clEnqueueSVMMemcpy);
  PASS_ON(clEnqueueSVMMemFill);
  PASS_ON(clEnqueueMarkerWithWaitList);
  PASS_ON(clEnqueueBarrierWithWaitList);
  PASS_ON(clWaitForEvents);
  PASS_ON(clFlush);
  PASS_ON(clFinish);
  REPLACE(clGetEventInfo, getEventStatus);
  PASS_ON(clGetEventProfilingInfo);
  PASS_ON(clReleaseEvent);
}

void loadRealDriver() {
  void *library = dlopen(std::string(control("OMP_SPIRV_MOCK_OPENCL")).c_str(), RTLD_LAZY);
  require(library != nullptr, "OMP_SPIRV_MOCK_OPENCL must name a CPU driver that takes SPIR-V");
  const auto lookUp =
      reinterpret_cast<void *(*)(const char *)>(dlsym(library, "clGetExtensionFunctionAddress"));
  reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(lookUp("clIcdGetPlatformIDsKHR"))(
      1, &state().realPlatform, nullptr);
  state().real = *reinterpret_cast<const cl_icd_dispatch **>(state().realPlatform);
  fillTable(state().table);
}

cl_int getPlatforms(cl_uint /*capacity*/, cl_platform_id *platforms, cl_uint *count) {
  if (state().real == nullptr)
    loadRealDriver();
  if (platforms != nullptr)
    *platforms = reinterpret_cast<cl_platform_id>(&state().platform);
  if (count != nullptr)
    *count = 1;
  return CL_SUCCESS;
}

} // namespace

extern "C" [[gnu::visibility("default")]] void *
clGetExtensionFunctionAddress(const char * /*name*/) {
  return reinterpret_cast<void *>(
      static_cast<clIcdGetPlatformIDsKHR_fn>(ENTRY(clIcdGetPlatformIDsKHR, getPlatforms)));
}

} // namespace ompspirv::mock
