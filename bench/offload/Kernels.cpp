#include "bench/Kernels.h"
#include "bench/Measure.h"

#include <omp.h>

namespace bench {

void *copyIn(void *host, size_t bytes) {
  require(omp_get_num_devices() > 0, "there is a device");
  [[maybe_unused]] char *data = static_cast<char *>(host);
#pragma omp target enter data map(to : data[0 : bytes])
  return host;
}

void copyOut(void *host, void * /*copy*/, size_t bytes) {
  [[maybe_unused]] char *data = static_cast<char *>(host);
#pragma omp target update from(data[0 : bytes])
}

void release(void *copy, size_t bytes) {
  [[maybe_unused]] char *data = static_cast<char *>(copy);
#pragma omp target exit data map(delete : data[0 : bytes])
}

void copy(double *c, const double *a, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; ++i)
    c[i] = a[i];
}

void mul(double *b, const double *c, double scalar, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; ++i)
    b[i] = scalar * c[i];
}

void add(double *c, const double *a, const double *b, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; ++i)
    c[i] = a[i] + b[i];
}

void triad(double *a, const double *b, const double *c, double scalar, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; ++i)
    a[i] = b[i] + scalar * c[i];
}

double dot(const double *a, const double *b, int n) {
  double sum = 0;
#pragma omp target teams distribute parallel for simd reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    sum += a[i] * b[i];
  return sum;
}

SumAndMax sumAndMax(const int *values, int n) {
  long long sum = 0;
  int largest = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) reduction(max : largest)
  for (int i = 0; i < n; ++i) {
    sum += values[i];
    largest = values[i] > largest ? values[i] : largest;
  }
  return {sum, largest};
}

void stencil(float *out, const float *in, int n) {
#pragma omp target teams distribute parallel for collapse(2)
  for (int i = 1; i < n - 1; ++i)
    for (int j = 1; j < n - 1; ++j)
      out[i * n + j] = stencilAt(in, i * n + j, n);
}

void matrixProduct(float *c, const float *a, const float *b, int n) {
  const int tiles = n / tile;
#pragma omp target teams distribute thread_limit(tile *tile)
  for (int block = 0; block < tiles * tiles; ++block) {
    float left[tile][tile];
    float right[tile][tile];
#pragma omp parallel num_threads(tile *tile)
    {
      const int y = omp_get_thread_num() / tile;
      const int x = omp_get_thread_num() % tile;
      const int i = block / tiles * tile + y;
      const int j = block % tiles * tile + x;
      float sum = 0;
      for (int start = 0; start < n; start += tile) {
        left[y][x] = a[i * n + start + x];
        right[y][x] = b[(start + y) * n + j];
#pragma omp barrier
        for (int k = 0; k < tile; ++k)
          sum += left[y][k] * right[k][x];
#pragma omp barrier
      }
      c[i * n + j] = sum;
    }
  }
}

void histogram(int *bins, const int *values, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; ++i) {
#pragma omp atomic
    ++bins[values[i]];
  }
}

void priceOptions(float *prices, const float *spots, const float *years, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; ++i)
    prices[i] = optionPrice(spots[i], years[i]);
}

} // namespace bench
