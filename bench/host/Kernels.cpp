#include "bench/Kernels.h"

#include <algorithm>
#include <cstring>
#include <new>

namespace bench {
namespace {

constexpr std::align_val_t pageAlignment{4096};

} // namespace

void *copyIn(void *host, size_t bytes) {
  auto *copy = static_cast<char *>(operator new(bytes, pageAlignment));
  // Each page is first touched by the thread that will use it.
#pragma omp parallel for
  for (size_t i = 0; i < bytes; ++i)
    copy[i] = static_cast<const char *>(host)[i];
  return copy;
}

void copyOut(void *host, void *copy, size_t bytes) { std::memcpy(host, copy, bytes); }

void release(void *copy, size_t /*bytes*/) { operator delete(copy, pageAlignment); }

void copy(double *c, const double *a, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    c[i] = a[i];
}

void mul(double *b, const double *c, double scalar, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    b[i] = scalar * c[i];
}

void add(double *c, const double *a, const double *b, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    c[i] = a[i] + b[i];
}

void triad(double *a, const double *b, const double *c, double scalar, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    a[i] = b[i] + scalar * c[i];
}

double dot(const double *a, const double *b, int n) {
  double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    sum += a[i] * b[i];
  return sum;
}

SumAndMax sumAndMax(const int *values, int n) {
  long long sum = 0;
  int largest = 0;
#pragma omp parallel for reduction(+ : sum) reduction(max : largest)
  for (int i = 0; i < n; ++i) {
    sum += values[i];
    largest = values[i] > largest ? values[i] : largest;
  }
  return {sum, largest};
}

void stencil(float *out, const float *in, int n) {
#pragma omp parallel for
  for (int i = 1; i < n - 1; ++i)
    for (int j = 1; j < n - 1; ++j)
      out[i * n + j] = stencilAt(in, i * n + j, n);
}

void matrixProduct(float *c, const float *a, const float *b, int n) {
  const int tiles = n / tile;
#pragma omp parallel for
  for (int block = 0; block < tiles * tiles; ++block) {
    const int i = block / tiles * tile;
    const int j = block % tiles * tile;
    float sums[tile][tile] = {};
    for (int start = 0; start < n; start += tile)
      for (int y = 0; y < tile; ++y)
        for (int k = start; k < start + tile; ++k)
          for (int x = 0; x < tile; ++x)
            sums[y][x] += a[(i + y) * n + k] * b[k * n + j + x];
    for (int y = 0; y < tile; ++y)
      std::copy_n(sums[y], tile, &c[(i + y) * n + j]);
  }
}

void histogram(int *bins, const int *values, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
#pragma omp atomic
    ++bins[values[i]];
  }
}

} // namespace bench
