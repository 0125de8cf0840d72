#include "backends/cuda/Api.h"

#include "backends/DriverError.h"
#include "os/SharedLibrary.h"

#include <cstdio>

namespace ompspirv::cuda {
namespace {

Cause causeOf(std::string_view name) {
  const auto mentions = [&](auto... words) {
    return ((name.find(words) != std::string_view::npos) || ...);
  };
  if (mentions("OUT_OF_MEMORY"))
    return Cause::OutOfMemory;
  if (mentions("OUT_OF_RESOURCES"))
    return Cause::OutOfResources;
  if (mentions("ILLEGAL_ADDRESS", "ILLEGAL_INSTRUCTION", "MISALIGNED", "ADDRESS_SPACE",
               "INVALID_PC", "STACK_ERROR", "LAUNCH_FAILED"))
    return Cause::KernelFault;
  if (mentions("TIMEOUT", "ECC_"))
    return Cause::DeviceLost;
  if (mentions("PTX", "JIT", "INVALID_IMAGE", "NO_BINARY"))
    return Cause::Build;
  return Cause::Other;
}

} // namespace

CudaApi CudaApi::load() {
  CudaApi api;
  try {
    const SharedLibrary library("libcuda.so.1");
#define BIND(name, suffix, ...) library.bind(api.name, #name suffix);
    OMP_SPIRV_CUDA_FUNCTIONS(BIND)
#undef BIND
  } catch (const Error &error) {
    throw Error(error.what(), ". For an NVIDIA card, install its driver for CUDA 11.4 or later");
  }
  return api;
}

void CudaApi::fail(Result code, std::string_view call, std::string_view device,
                   std::string_view log) const {
  const char *name = nullptr;
  if (cuGetErrorName(code, &name) != success)
    name = "a CUDA error";
  throwDriverError(call, device, code, {name, causeOf(name)}, log);
}

void CudaTarget::release(std::string_view call,
                         const std::function<Result()> &perform) const noexcept {
  if (hasShutDown())
    return;
  try {
    const CurrentContext current(*this);
    check(perform(), call);
  } catch (const std::exception &error) {
    std::fprintf(stderr, "omp-spirv: %s\n", error.what());
  }
}

} // namespace ompspirv::cuda
