// `_Float16` gives the host's bits for every value, whether or not the driver has the type.
// RUN: %offload-cxx -std=c++20 -ffp-contract=off %s -o %t
// RUN: %run %t
#include "check.h"

#include <omp.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

using Half = _Float16;
using Halves = Half __attribute__((ext_vector_type(4)));

constexpr int count = 1 << 16;
constexpr int results = 12;

struct Pair {
  Half parts[2];
  int tag;
};

[[gnu::noinline]] Pair swapped(Pair pair, Half extra) {
  return {{pair.parts[1], static_cast<Half>(pair.parts[0] + extra)}, pair.tag + 1};
}

[[gnu::always_inline]] inline void compute(int i, Half *out) {
  const auto x = std::bit_cast<Half>(static_cast<uint16_t>(i));
  const auto y = std::bit_cast<Half>(static_cast<uint16_t>(i * 40503 >> 3));
  out[0 * count] = x + y;
  out[1 * count] = x * y;
  out[2 * count] = -x / static_cast<Half>(3);
  out[3 * count] = x < y ? x : static_cast<Half>(0.5);
  out[4 * count] = static_cast<Half>(3 * i - count);
  out[5 * count] = __builtin_fabsf16(x) < 1000 ? static_cast<Half>(static_cast<int>(x)) : y;
  // Many of these are ties.
  out[6 * count] = static_cast<Half>(1.5F * x);
  out[7 * count] = static_cast<Half>(std::bit_cast<float>(i * 65521U));
  // Rounding this to a float first would make them ties too.
  out[8 * count] = static_cast<Half>(x * (1.5 + 1e-12));
#ifdef __SPIRV__
  out[9 * count] = __builtin_fmaf16(x, static_cast<Half>(1.5), y);
#else
  out[9 * count] = static_cast<Half>(x * 1.5 + y);
#endif
}

void computeInParts(int i, Half *out) {
  const Pair pair = swapped({{out[0], out[count]}, i}, out[2 * count]);
  out[10 * count] = pair.parts[pair.tag % 2];
  const Halves sums = Halves{out[0], out[count], 1, 2} + Halves{3, out[2 * count], 0.25, out[0]};
  out[11 * count] = sums[i % 4];
}

int main() {
  std::vector<Half> host(results * count), device(results * count);
  Half *out = device.data();
  Half total = 0;
  bool onHost = true;
#pragma omp target data map(from : out[0 : results * count])
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < count; i++)
      compute(i, out + i);
#pragma omp target teams distribute parallel for reduction(+ : total) map(from : onHost)
    for (int i = 0; i < count; i++) {
      computeInParts(i, out + i);
      total += static_cast<Half>(i % 64 == 0);
      if (i == 0)
        onHost = omp_is_initial_device();
    }
  }
  CHECK(!onHost);
  CHECK(total * 64.0 == count);
  for (int i = 0; i < count; i++) {
    compute(i, &host[i]);
    computeInParts(i, &host[i]);
  }
  int wrong = 0;
  for (int at = 0; at < results * count; at++) {
    const auto expected = std::bit_cast<uint16_t>(host[at]),
               found = std::bit_cast<uint16_t>(out[at]);
    const bool areNan = __builtin_isnan(host[at]) && __builtin_isnan(out[at]);
    if (expected != found && !areNan && wrong++ < 10)
      fprintf(stderr, "result %d of %#x: host %#x, device %#x\n", at / count, at % count, expected,
              found);
  }
  CHECK(wrong == 0);
}
