#pragma once

#include "bench/Measure.h"

namespace bench {

inline constexpr int blockSize = 256;

inline int blocksFor(int threads) { return (threads + blockSize - 1) / blockSize; }

inline void check(cudaError_t status) {
  require(status == cudaSuccess, cudaGetErrorString(status));
}

inline void finish() {
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

template <class Body>
__global__ void forEachKernel(int n, Body body) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    body(i);
}

template <class Body>
void forEach(int n, Body body) {
  forEachKernel<<<blocksFor(n), blockSize>>>(n, body);
  finish();
}

} // namespace bench
