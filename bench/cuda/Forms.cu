#include "bench/Forms.h"
#include "bench/cuda/Launching.h"

#include <cub/block/block_reduce.cuh>

namespace bench {
namespace {

constexpr int warp = 32;
/// A longer row gets a block, and a shorter one a warp.
constexpr int longRow = 1024;

struct Add {
  __device__ float operator()(float a, float b) const { return a + b; }
};
struct Max {
  __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

/// Gives the result to all `Lanes` threads of a row.
template <int Lanes, class Combine>
__device__ float fold(float value, Combine combine) {
  if constexpr (Lanes == warp) {
    for (int distance = warp / 2; distance > 0; distance /= 2)
      value = combine(value, __shfl_xor_sync(~0U, value, distance));
    return value;
  } else {
    using BlockReduce = cub::BlockReduce<float, Lanes>;
    __shared__ typename BlockReduce::TempStorage storage;
    __shared__ float result;
    value = BlockReduce(storage).Reduce(value, combine);
    if (threadIdx.x == 0)
      result = value;
    __syncthreads();
    return result;
  }
}

template <int Lanes>
__global__ void sumKernel(float *__restrict__ sums, const float *__restrict__ table, int rows,
                          int length) {
  const int row = blockIdx.x * (blockSize / Lanes) + threadIdx.x / Lanes;
  if (row >= rows)
    return;
  float sum = 0;
  for (int i = threadIdx.x % Lanes; i < length; i += Lanes)
    sum += table[row * length + i];
  sum = fold<Lanes>(sum, Add());
  if (threadIdx.x % Lanes == 0)
    sums[row] = sum;
}

template <int Lanes>
__global__ void softmaxKernel(float *__restrict__ out, const float *__restrict__ table, int rows,
                              int length) {
  const int row = blockIdx.x * (blockSize / Lanes) + threadIdx.x / Lanes;
  if (row >= rows)
    return;
  const int first = row * length;
  float most = -INFINITY;
  for (int i = threadIdx.x % Lanes; i < length; i += Lanes)
    most = fmaxf(most, table[first + i]);
  most = fold<Lanes>(most, Max());
  float sum = 0;
  for (int i = threadIdx.x % Lanes; i < length; i += Lanes)
    sum += expf(table[first + i] - most);
  sum = fold<Lanes>(sum, Add());
  for (int i = threadIdx.x % Lanes; i < length; i += Lanes)
    out[first + i] = expf(table[first + i] - most) / sum;
}

template <class Kernel>
void forRows(Kernel byWarps, Kernel byBlocks, float *out, const float *table, int rows,
             int length) {
  if (length > longRow)
    byBlocks<<<rows, blockSize>>>(out, table, rows, length);
  else
    byWarps<<<blocksFor(rows * warp), blockSize>>>(out, table, rows, length);
  finish();
}

__global__ void countKernel(int *bins, int count, const int *values, int n) {
  extern __shared__ int own[];
  for (int bin = threadIdx.x; bin < count; bin += blockSize)
    own[bin] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockSize + threadIdx.x; i < n; i += gridDim.x * blockSize)
    atomicAdd(&own[values[i]], 1);
  __syncthreads();
  for (int bin = threadIdx.x; bin < count; bin += blockSize)
    atomicAdd(&bins[bin], own[bin]);
}

} // namespace

void scale(LoopForm /*form*/, float *y, const float *x, int n) {
  forEach(n, [=] __device__(int i) { y[i] = 2 * x[i] + 1; });
}

void sumRows(RowForm /*form*/, float *sums, const float *table, int rows, int length) {
  forRows(sumKernel<warp>, sumKernel<blockSize>, sums, table, rows, length);
}

void softmax(float *out, const float *table, int rows, int length) {
  forRows(softmaxKernel<warp>, softmaxKernel<blockSize>, out, table, rows, length);
}

void countValues(int *bins, int count, const int *values, int n) {
  static int *copy = nullptr;
  static int units = 0;
  if (copy == nullptr) {
    check(cudaMalloc(&copy, binCount * sizeof(int)));
    check(cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0));
  }
  const size_t bytes = count * sizeof(int);
  check(cudaMemcpyAsync(copy, bins, bytes, cudaMemcpyHostToDevice));
  countKernel<<<8 * units, blockSize, bytes>>>(copy, count, values, n);
  check(cudaMemcpy(bins, copy, bytes, cudaMemcpyDeviceToHost));
}

void timeLoop(float *x, int n, int steps) {
  for (int step = 0; step < steps; ++step)
    forEachKernel<<<blocksFor(n), blockSize>>>(n, [=] __device__(int i) { x[i] += step; });
  finish();
}

} // namespace bench
