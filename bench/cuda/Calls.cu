#include "bench/Calls.h"
#include "bench/Measure.h"

#include <cuda.h>

namespace bench {
namespace {

CUmodule module;
CUdeviceptr scalar;
CUdeviceptr array;

void check(CUresult status) {
  const char *text = "unknown CUDA error";
  if (status != CUDA_SUCCESS)
    cuGetErrorString(status, &text);
  require(status == CUDA_SUCCESS, text);
}

CUfunction kernel(const char *name) {
  CUfunction function = nullptr;
  check(cuModuleGetFunction(&function, module, name));
  return function;
}

/// The copy out waits for the kernel.
void runOnScalar(CUfunction function, int threads, int &value) {
  void *parameters[] = {&scalar};
  check(cuMemcpyHtoD(scalar, &value, sizeof value));
  check(cuLaunchKernel(function, 1, 1, 1, threads, 1, 1, 0, nullptr, parameters, nullptr));
  check(cuMemcpyDtoH(&value, scalar, sizeof value));
}

} // namespace

/// Takes the file that CallKernels.cu was compiled to.
void openDevice(const std::vector<std::string> &arguments) {
  CUdevice device = 0;
  CUcontext context = nullptr;
  check(cuInit(0));
  check(cuDeviceGet(&device, 0));
  check(cuDevicePrimaryCtxRetain(&context, device));
  check(cuCtxSetCurrent(context));
  check(cuModuleLoad(&module, arguments.at(0).c_str()));
  check(cuMemAlloc(&scalar, sizeof(int)));
}

void launchEmpty() {
  static const CUfunction function = kernel("empty");
  check(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
  check(cuStreamSynchronize(nullptr));
}

void increment(int &value) {
  static const CUfunction function = kernel("increment");
  runOnScalar(function, 1, value);
}

void addTerms(int &value) {
  static const CUfunction function = kernel("addTerms");
  runOnScalar(function, sumTerms, value);
}

void prepareTransfers(size_t bytes) { check(cuMemAlloc(&array, bytes)); }

void upload(char *host, size_t bytes) {
  check(cuMemcpyHtoD(array, host, bytes));
  check(cuStreamSynchronize(nullptr));
}

void download(char *host, size_t bytes) { check(cuMemcpyDtoH(host, array, bytes)); }

} // namespace bench
