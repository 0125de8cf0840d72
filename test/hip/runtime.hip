// RUN: %hip-cxx %s -o %t
// RUN: %run %t
// RUN: %run env LIBOMPTARGET_PLUGIN_PROFILE=T %t 2>&1 | FileCheck %s --check-prefix=PROFILE
// RUN: %run env LIBOMPTARGET_SPIRV_DEVICE=no-such-device %t absent
// PROFILE: append(int*, int, int)
#include "Inputs/hip-check.h"

#include <numeric>
#include <vector>

/// Appends a decimal digit, late enough that work which did not wait would come first.
__global__ void append(int *number, int digit, int delay) {
  const int before = *number;
  for (volatile int round = 0; round < delay; round = round + 1) {
  }
  *number = 10 * before + digit;
}
constexpr int slow = 300000;

static int valueOf(const int *number) {
  int value = -1;
  OK(hipMemcpy(&value, number, sizeof value, hipMemcpyDefault));
  return value;
}

static void checkMemory() {
  const size_t width = 5 * sizeof(int), height = 3;
  std::vector<int> in(100000), out(in.size());
  std::iota(in.begin(), in.end(), 0);
  const size_t bytes = in.size() * sizeof(int);
  int *onDevice, *pinned, *rows;
  size_t pitch, free, total;
  OK(hipMalloc(&onDevice, bytes));
  OK(hipHostMalloc(&pinned, bytes));
  CHECK(uintptr_t(onDevice) % 256 == 0);
  OK(hipMemGetInfo(&free, &total));
  CHECK(free < total);

  // Pageable memory is done with when even an asynchronous call returns.
  OK(hipMemcpyAsync(onDevice, in.data(), bytes, hipMemcpyHostToDevice));
  in[99999] = 0;
  OK(hipMemsetD32Async(onDevice + 1, 0x01020304, 7));
  OK(hipMemcpyAsync(pinned, onDevice, bytes, hipMemcpyDeviceToHost));
  OK(hipMemcpyAsync(out.data(), pinned, bytes, hipMemcpyHostToHost));
  CHECK(out[0] == 0 && out[1] == 0x01020304 && out[7] == out[1] && out[8] == 8 &&
        out[99999] == 99999);

  OK(hipHostRegister(out.data(), bytes, hipHostRegisterDefault));
  FAILS(hipHostRegister(&out[1], 4, 0), hipErrorHostMemoryAlreadyRegistered);
  OK(hipMallocPitch(&rows, &pitch, width, height));
  OK(hipMemcpy2D(rows, pitch, in.data(), 10 * sizeof(int), width, height, hipMemcpyHostToDevice));
  OK(hipMemset2D(rows, pitch, 0xff, sizeof(int), 2));
  OK(hipMemcpy2D(out.data(), width, rows, pitch, width, height, hipMemcpyDeviceToHost));
  CHECK(out[4] == 4 && out[5] == -1 && out[6] == 11 && out[10] == 20 && out[14] == 24);
  OK(hipHostUnregister(out.data()));

  hipPointerAttribute_t attributes;
  OK(hipPointerGetAttributes(&attributes, pinned + 3));
  CHECK(attributes.type == hipMemoryTypeHost);
  FAILS(hipMemcpy(onDevice + 1, pinned, bytes, hipMemcpyHostToDevice), hipErrorInvalidValue);
  FAILS(hipMemcpy(onDevice, nullptr, 4, hipMemcpyHostToDevice), hipErrorInvalidValue);
  FAILS(hipFree(onDevice + 1), hipErrorInvalidValue);
  FAILS(hipHostFree(onDevice), hipErrorInvalidValue);
  OK(hipFree(onDevice));
  FAILS(hipFree(onDevice), hipErrorInvalidValue);
  FAILS(hipMalloc(&onDevice, size_t{1} << 50), hipErrorOutOfMemory);
  CHECK(onDevice == nullptr);
  OK(hipDeviceReset());
  FAILS(hipFree(rows), hipErrorInvalidValue);
}

static void checkStreams() {
  int *number;
  hipStream_t blocking, apart;
  hipEvent_t start, end;
  float milliseconds = 0;
  OK(hipMalloc(&number, sizeof *number));
  OK(hipStreamCreate(&blocking));
  OK(hipStreamCreateWithFlags(&apart, hipStreamNonBlocking));
  OK(hipEventCreate(&start));
  OK(hipEventCreate(&end));
  FAILS(hipEventElapsedTime(&milliseconds, start, end), hipErrorInvalidHandle);

  // The default stream and blocking ones take turns by themselves; another needs an event.
  OK(hipMemset(number, 0, sizeof *number));
  OK(hipEventRecord(start));
  append<<<1, 1>>>(number, 1, slow);
  append<<<1, 1, 0, blocking>>>(number, 2, slow);
  append<<<1, 1>>>(number, 3, slow);
  OK(hipEventRecord(end));
  OK(hipStreamWaitEvent(apart, end));
  append<<<1, 1, 0, apart>>>(number, 4, 0);
  while (hipStreamQuery(apart) == hipErrorNotReady) {
  }
  CHECK(valueOf(number) == 1234);
  OK(hipEventQuery(end));
  OK(hipEventElapsedTime(&milliseconds, start, end));
  CHECK(milliseconds > 0);

  hipGraph_t graph;
  hipGraphExec_t executable;
  int calls = 0;
  OK(hipStreamBeginCapture(blocking, hipStreamCaptureModeGlobal));
  append<<<1, 1, 0, blocking>>>(number, 5, 0);
  OK(hipEventRecord(start, blocking));
  OK(hipStreamWaitEvent(apart, start));
  append<<<1, 1, 0, apart>>>(number, 6, 0);
  OK(hipEventRecord(end, apart));
  OK(hipStreamWaitEvent(blocking, end));
  OK(hipLaunchHostFunc(blocking, [](void *count) { ++*static_cast<int *>(count); }, &calls));
  FAILS(hipStreamSynchronize(blocking), hipErrorStreamCaptureUnsupported);
  OK(hipStreamEndCapture(blocking, &graph));
  OK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  OK(hipGraphDestroy(graph));
  OK(hipGraphLaunch(executable, blocking));
  OK(hipGraphLaunch(executable, blocking));
  CHECK(valueOf(number) == 12345656 && calls == 2);

  OK(hipStreamDestroy(apart));
  FAILS(hipStreamSynchronize(apart), hipErrorInvalidHandle);
}

int main(int argc, char **) {
  int count = -1, lanes = 0;
  if (argc > 1) {
    CHECK(hipGetDeviceCount(&count) != hipSuccess && count == 0);
    append<<<1, 1>>>(nullptr, 0, 0);
    return hipGetLastError() == hipSuccess;
  }
  OK(hipGetDeviceCount(&count));
  FAILS(hipSetDevice(count), hipErrorInvalidDevice);
  OK(hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0));
  CHECK(lanes == 32 && strcmp(hipGetErrorName(hipErrorNotReady), "hipErrorNotReady") == 0);
  checkMemory();
  checkStreams();
}
