// The kernels whose throughput is compared. offload/, host/ and cuda/ each implement them as a
// programmer there would. Every call has finished when it returns.
#pragma once

#include <cmath>
#include <cstddef>

#ifdef __CUDACC__
#define BENCH_EVERYWHERE __host__ __device__
#else
#define BENCH_EVERYWHERE
#endif

namespace bench {

/// Gives the pointer by which the kernels know the copy.
void *copyIn(void *host, size_t bytes);
void copyOut(void *host, void *copy, size_t bytes);
void release(void *copy, size_t bytes);

void copy(double *c, const double *a, int n);
void mul(double *b, const double *c, double scalar, int n);
void add(double *c, const double *a, const double *b, int n);
void triad(double *a, const double *b, const double *c, double scalar, int n);
double dot(const double *a, const double *b, int n);

struct SumAndMax {
  long long sum;
  int max;
};
/// Of values that are not negative.
SumAndMax sumAndMax(const int *values, int n);

/// One step of a five-point stencil on the inner points of an n x n grid.
void stencil(float *out, const float *in, int n);

inline constexpr int tile = 16;
/// c = a * b for n x n matrices, where n is a multiple of 64.
void matrixProduct(float *c, const float *a, const float *b, int n);

inline constexpr int binCount = 4096;
/// Adds to `bins` with atomic operations.
void histogram(int *bins, const int *values, int n);

void priceOptions(float *prices, const float *spots, const float *years, int n);

BENCH_EVERYWHERE inline float stencilAt(const float *in, int at, int n) {
  return 0.5F * in[at] + 0.125F * (in[at - 1] + in[at + 1] + in[at - n] + in[at + n]);
}

/// The Black-Scholes price of a call with a strike of 100.
template <class Real>
BENCH_EVERYWHERE Real optionPrice(Real spot, Real years) {
  const Real strike = 100;
  const Real rate = 0.03125;
  const Real volatility = 0.25;
  const Real half = 0.5;
  const Real spread = volatility * std::sqrt(years);
  const Real d = (std::log(spot / strike) + rate * years) / spread + half * spread;
  const Real inMoney = half * std::erfc(-d * Real(M_SQRT1_2));
  const Real exercised = half * std::erfc((spread - d) * Real(M_SQRT1_2));
  return spot * inMoney - strike * std::exp(-rate * years) * exercised;
}

} // namespace bench
