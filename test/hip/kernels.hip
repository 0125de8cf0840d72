// RUN: %hip-cxx %s -o %t
// RUN: %run %t 2>&1 | FileCheck %s
#include "Inputs/hip-check.h"

struct alignas(16) Job {
  char bias;
  double scale;
  short steps[5];
  int table[250]; // More words than a launch passes directly.
};
struct Empty {};

__constant__ int weights[4] = {9, 9, 9, 9};
__managed__ int managed = 5;

template <class T>
static __global__ void takeArguments(bool flag, Empty, Job job, T real, char step, float3 point) {
  job.bias += step; // Each thread has its own copy.
  EXPECT(flag && job.bias == 1 && job.scale == 2.5 && real == T(0.25) && point.z == 7);
  EXPECT(job.steps[threadIdx.x % 5] == threadIdx.x % 5 && job.table[249] == 11);
  EXPECT(weights[0] == 9 && weights[1] == 20 && weights[3] == 9);
  atomicAdd(&managed, 1);
}

__global__ void number(int *cells) {
  const dim3 size = blockDim;
  const unsigned x = blockIdx.x * size.x + threadIdx.x, y = blockIdx.y * size.y + threadIdx.y,
                 z = blockIdx.z * size.z + threadIdx.z;
  cells[(z * gridDim.y * size.y + y) * gridDim.x * size.x + x] += x + 100 * y + 10000 * z;
}

// Threads past the end leave before the barriers, which is common and works on real cards.
__global__ void __launch_bounds__(64, 2) share(unsigned count) {
  __shared__ unsigned fixed[64];
  extern __shared__ unsigned dynamic[];
  const unsigned own = threadIdx.x;
  if (own >= count)
    return;
  fixed[own] = own;
  dynamic[own] = 1000 * own;
  __syncthreads();
  EXPECT(fixed[count - 1 - own] + dynamic[count - 1 - own] == 1001 * (count - 1 - own));
  EXPECT(__syncthreads_count(own % 2) == count / 2 && __syncthreads_and(own < count) &&
         __syncthreads_or(own == 3));
}

struct Totals {
  float real;
  double largest;
  unsigned wrapped, bits, swapped;
  long long least;
};

__global__ void combine(Totals *totals) {
  const unsigned own = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&totals->real, 0.5f);
  atomicMax(&totals->largest, own / 2.0);
  atomicInc(&totals->wrapped, 6);
  atomicOr_system(&totals->bits, 1u << own % 8);
  atomicMin(&totals->least, -(long long)own);
  unsigned seen = 0, expected;
  do
    seen = atomicCAS(&totals->swapped, expected = seen, seen + 2);
  while (seen != expected);
}

__global__ void speak(int limit) {
  int *kept = new int(threadIdx.x);
  if (*kept == 1)
    printf("%s %d of %.1f\n", "thread", *kept, 2.0f);
  delete kept;
  assert(threadIdx.x < limit);
}

int main() {
  const int twenty = 20;
  OK(hipMemcpyToSymbol(HIP_SYMBOL(weights), &twenty, sizeof twenty, sizeof(int)));
  FAILS(hipMemcpyToSymbol(HIP_SYMBOL(weights), &twenty, 4, 13), hipErrorInvalidValue);
  FAILS(hipMemcpyToSymbol(HIP_SYMBOL(twenty), &twenty, 4), hipErrorInvalidSymbol);
  Job job{3, 2.5, {0, 1, 2, 3, 4}};
  job.table[249] = 11;
  managed *= 2;
  takeArguments<<<2, 8>>>(true, {}, job, 0.25f, -2, {1, 2, 7});
  OK(hipDeviceSynchronize());
  CHECK(managed == 26);

  const int width = 7 * 5, height = 3 * 6, depth = 2 * 3;
  int *cells;
  OK(hipMallocManaged(&cells, width * height * depth * sizeof(int)));
  OK(hipMemset(cells, 0, width * height * depth * sizeof(int)));
  hipLaunchKernelGGL(number, dim3(7, 3, 2), dim3(5, 6, 3), 0, 0, cells);
  OK(hipDeviceSynchronize());
  for (int i = 0; i < width * height * depth; ++i)
    CHECK(cells[i] == i % width + 100 * (i / width % height) + 10000 * (i / width / height));

  for (const unsigned count : {64, 38})
    share<<<3, 64, 64 * sizeof(unsigned)>>>(count);
  finish();
  FAILS((share<<<1, 65>>>(1), hipPeekAtLastError()), hipErrorLaunchOutOfResources);
  FAILS((share<<<1, 1, 1 << 30>>>(1), hipPeekAtLastError()), hipErrorInvalidValue);
  FAILS((number<<<0, 1>>>(cells), hipPeekAtLastError()), hipErrorInvalidConfiguration);
  FAILS((number<<<1, dim3(32, 33)>>>(cells), hipPeekAtLastError()), hipErrorInvalidConfiguration);
  FAILS(hipLaunchKernel(&twenty, 1, 1, nullptr), hipErrorInvalidDeviceFunction);
  int blocks, threads;
  OK(hipOccupancyMaxPotentialBlockSize(&blocks, &threads, share));
  CHECK(threads == 64 && blocks > 0);

  Totals *totals;
  OK(hipHostMalloc(&totals, sizeof *totals));
  *totals = {};
  void *arguments[] = {&totals};
  OK(hipLaunchKernel(combine, 4, 25, arguments));
  OK(hipStreamSynchronize(0));
  CHECK(totals->real == 50 && totals->largest == 49.5 && totals->wrapped == 100 % 7);
  CHECK(totals->bits == 255 && totals->swapped == 200 && totals->least == -99);

  // CHECK: thread 1 of 2.0
  // CHECK: speak(int){{.*}}assertion `threadIdx.x < limit' failed
  speak<<<1, 2>>>(1);
  FAILS(hipDeviceSynchronize(), hipErrorAssert);
  // Nothing waits for this one but the program's end.
  // CHECK: thread 1 of 2.0
  speak<<<1, 2>>>(2);
}
