// A dot product in HIP: shuffles add up each warp, and one atomic a warp adds up the rest.
//
//     clang++ --offload=spirv64 -O2 dot.hip -o dot      or      hipcc dot.hip -o dot
#include <hip/hip_runtime.h>

#include <cstdio>
#include <vector>

__global__ void dot(const int *x, const int *y, int count, int *total) {
  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    sum += x[i] * y[i];
  for (int distance = warpSize / 2; distance > 0; distance /= 2)
    sum += __shfl_down(sum, distance);
  if (threadIdx.x % warpSize == 0)
    atomicAdd(total, sum);
}

static void check(hipError_t status) {
  if (status == hipSuccess)
    return;
  std::fprintf(stderr, "%s\n", hipGetErrorString(status));
  std::exit(1);
}

static int *copyToDevice(const std::vector<int> &values) {
  int *copy = nullptr;
  check(hipMalloc(&copy, values.size() * sizeof(int)));
  check(hipMemcpy(copy, values.data(), values.size() * sizeof(int), hipMemcpyHostToDevice));
  return copy;
}

int main() {
  const int count = 1000000;
  int *x = copyToDevice(std::vector<int>(count, 2));
  int *y = copyToDevice(std::vector<int>(count, 3));
  int *total = copyToDevice({0});

  dot<<<64, 256>>>(x, y, count, total);
  check(hipGetLastError());

  int result = 0;
  hipDeviceProp_t device;
  check(hipMemcpy(&result, total, sizeof result, hipMemcpyDeviceToHost));
  check(hipGetDeviceProperties(&device, 0));
  std::printf("%d on %s\n", result, device.name);
  for (int *block : {x, y, total})
    check(hipFree(block));
  return result == 6 * count ? 0 : 1;
}
