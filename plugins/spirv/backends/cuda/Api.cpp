#include "backends/cuda/Api.h"

#include "common/Error.h"
#include "os/SharedLibrary.h"

namespace ompspirv::cuda {

CudaApi CudaApi::load() {
  CudaApi api;
  try {
    const SharedLibrary library("libcuda.so.1");
#define BIND(member, cuda, suffix, ...)                                                            \
  api.member.name = #cuda;                                                                         \
  library.bind(api.member.address, #cuda suffix);
    OMP_SPIRV_MODULE_FUNCTIONS(BIND)
#undef BIND
#define BIND(name, suffix, ...) library.bind(api.name.address, #name suffix);
    OMP_SPIRV_CUDA_FUNCTIONS(BIND)
#undef BIND
  } catch (const Error &error) {
    throw Error(error.what(), ". For an NVIDIA card, install its driver for CUDA 11.4 or later");
  }
  api.nameOf = [lookUp = api.cuGetErrorName](Result code) {
    const char *name = nullptr;
    return lookUp(code, &name) == success ? name : "a CUDA error";
  };
  return api;
}

} // namespace ompspirv::cuda
