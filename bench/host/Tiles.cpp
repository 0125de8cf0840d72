#include "bench/Tiles.h"

namespace bench {

void reverseRuns(float *out, const float *in, int n) {
#pragma omp parallel for
  for (int first = 0; first < n; first += teamSize)
    for (int i = 0; i < teamSize; ++i)
      out[first + i] = in[first + teamSize - 1 - i];
}

void smooth(float *out, const float *in, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    float sum = 0;
    for (int k = 0; k <= 2 * radius; ++k)
      sum += in[i + k];
    out[i] = sum;
  }
}

void scanRuns(float *out, const float *in, int n) {
#pragma omp parallel for
  for (int first = 0; first < n; first += teamSize) {
    float sum = 0;
    for (int i = first; i < first + teamSize; ++i)
      out[i] = sum += in[i];
  }
}

void sumRuns(float *sums, const float *in, int n) {
#pragma omp parallel for
  for (int run = 0; run < n / teamSize; ++run) {
    float sum = 0;
    for (int i = 0; i < teamSize; ++i)
      sum += in[run * teamSize + i];
    sums[run] = sum;
  }
}

void transpose(float *out, const float *in, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      out[i * n + j] = in[j * n + i];
}

} // namespace bench
