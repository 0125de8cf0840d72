#include "bench/Kernels.h"
#include "bench/cuda/Launching.h"

#include <cub/block/block_reduce.cuh>

namespace bench {
namespace {

constexpr int reductionBlockSize = 1024;

template <class T, class Term, class Combine>
__global__ void reduceKernel(T *partials, int n, Term term, Combine combine) {
  T total{};
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    total = combine(total, term(i));
  using BlockReduce = cub::BlockReduce<T, reductionBlockSize>;
  __shared__ typename BlockReduce::TempStorage storage;
  total = BlockReduce(storage).Reduce(total, combine);
  if (threadIdx.x == 0)
    partials[blockIdx.x] = total;
}

/// Each block writes its part straight to pinned memory, and the host adds them up.
template <class T, class Term, class Combine>
T reduce(int n, Term term, Combine combine) {
  static int blocks = 0;
  static T *partials = nullptr;
  if (partials == nullptr) {
    check(cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0));
    blocks *= 4;
    check(cudaMallocHost(&partials, blocks * sizeof(T)));
  }
  reduceKernel<<<blocks, reductionBlockSize>>>(partials, n, term, combine);
  finish();
  T total{};
  for (int block = 0; block < blocks; ++block)
    total = combine(total, partials[block]);
  return total;
}

struct Combine {
  BENCH_EVERYWHERE double operator()(double a, double b) const { return a + b; }
  BENCH_EVERYWHERE SumAndMax operator()(SumAndMax a, SumAndMax b) const {
    return {a.sum + b.sum, a.max > b.max ? a.max : b.max};
  }
};

__global__ void stencilKernel(float *out, const float *in, int n) {
  const int i = blockIdx.y * blockDim.y + threadIdx.y;
  const int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n - 1 && j > 0 && j < n - 1)
    out[i * n + j] = stencilAt(in, i * n + j, n);
}

__global__ void matrixKernel(float *c, const float *a, const float *b, int n) {
  __shared__ float left[tile][tile];
  __shared__ float right[tile][tile];
  const int y = threadIdx.y;
  const int x = threadIdx.x;
  const int i = blockIdx.y * tile + y;
  const int j = blockIdx.x * tile + x;
  float sum = 0;
  for (int start = 0; start < n; start += tile) {
    left[y][x] = a[i * n + start + x];
    right[y][x] = b[(start + y) * n + j];
    __syncthreads();
    for (int k = 0; k < tile; ++k)
      sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[i * n + j] = sum;
}

} // namespace

void *copyIn(void *host, size_t bytes) {
  void *copy = nullptr;
  check(cudaMalloc(&copy, bytes));
  check(cudaMemcpy(copy, host, bytes, cudaMemcpyHostToDevice));
  return copy;
}

void copyOut(void *host, void *copy, size_t bytes) {
  check(cudaMemcpy(host, copy, bytes, cudaMemcpyDeviceToHost));
}

void release(void *copy, size_t /*bytes*/) { check(cudaFree(copy)); }

void copy(double *c, const double *a, int n) {
  forEach(n, [=] __device__(int i) { c[i] = a[i]; });
}

void mul(double *b, const double *c, double scalar, int n) {
  forEach(n, [=] __device__(int i) { b[i] = scalar * c[i]; });
}

void add(double *c, const double *a, const double *b, int n) {
  forEach(n, [=] __device__(int i) { c[i] = a[i] + b[i]; });
}

void triad(double *a, const double *b, const double *c, double scalar, int n) {
  forEach(n, [=] __device__(int i) { a[i] = b[i] + scalar * c[i]; });
}

double dot(const double *a, const double *b, int n) {
  return reduce<double>(n, [=] __device__(int i) { return a[i] * b[i]; }, Combine());
}

SumAndMax sumAndMax(const int *values, int n) {
  return reduce<SumAndMax>(
      n, [=] __device__(int i) { return SumAndMax{values[i], values[i]}; }, Combine());
}

void stencil(float *out, const float *in, int n) {
  stencilKernel<<<dim3(n / 64, n / 4), dim3(64, 4)>>>(out, in, n);
  finish();
}

void matrixProduct(float *c, const float *a, const float *b, int n) {
  matrixKernel<<<dim3(n / tile, n / tile), dim3(tile, tile)>>>(c, a, b, n);
  finish();
}

void histogram(int *bins, const int *values, int n) {
  forEach(n, [=] __device__(int i) { atomicAdd(&bins[values[i]], 1); });
}

void priceOptions(float *prices, const float *spots, const float *years, int n) {
  forEach(n, [=] __device__(int i) { prices[i] = optionPrice(spots[i], years[i]); });
}

} // namespace bench
