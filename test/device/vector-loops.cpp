// Vectorised loops of every length give the host's results, also where their arrays overlap.
// RUN: %offload-cxx -std=c++20 %s -o %t -ffp-contract=off
// RUN: %run %t
#include "check.h"

#include <omp.h>

#include <vector>

static void step(int i, const float *from, float *to, const short *small, unsigned char *bytes) {
  if (small[i] % 3 != 0)
    to[i] = from[i] * 2 + float(small[i]);
  bytes[i] = from[i] > 40 ? small[i] : bytes[i] + 1;
}

int main() {
  for (int count = 1; count < 70000; count = count * 3 + 1)
    for (const int offset : {0, 1, count}) {
      std::vector<float> floats(2 * count + 1);
      std::vector<short> shorts(count);
      std::vector<unsigned char> bytes(count);
      for (int i = 0; i < count; i++)
        floats[i] = floats[i + count] = shorts[i] = short(i * 7 % 90);
      auto expectedFloats = floats;
      auto expectedBytes = bytes;
      // With an offset of 1 both arrays are shifted, so that neither is aligned.
      const int from = offset == 1 ? 1 : 0;
      for (int i = 0; i < count; i++)
        step(i, &expectedFloats[from], &expectedFloats[offset], shorts.data(),
             expectedBytes.data());

      float *all = floats.data(), *source = all + from, *target = all + offset;
      short *small = shorts.data();
      unsigned char *narrow = bytes.data();
#pragma omp target data map(all[0 : floats.size()])
#pragma omp target teams distribute parallel for simd map(small[0 : count], narrow[0 : count])
      for (int i = 0; i < count; i++)
        if (!omp_is_initial_device())
          step(i, source, target, small, narrow);
      CHECK(floats == expectedFloats && bytes == expectedBytes);
    }
}
