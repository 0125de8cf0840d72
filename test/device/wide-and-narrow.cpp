// 128-bit values that are carried round a loop, and chains of casts between narrow integers.
// RUN: %offload-cxx -std=c++20 %s -o %t
// RUN: %run %t
#include "Inputs/agree.h"

#include <cstdint>
#include <cstring>
#include <functional>

namespace {

void compute(int index, uint64_t *results) {
  const uint64_t seed = 0x9e3779b97f4a7c15 * (index + 1);
  unsigned __int128 largest = 1;
  int digits = 0;
  for (unsigned __int128 rest = static_cast<unsigned __int128>(seed) << index % 64; rest > 0;
       rest /= 10, digits++)
    largest = rest % 1000 > largest ? rest % 1000 : largest;
  results[0] = digits;
  results[1] = largest;

  unsigned char bytes[11];
  std::memset(bytes, static_cast<int>(seed * seed), sizeof bytes);
  bytes[seed % 11] = 3;
  results[2] = bytes[index % 11];
  results[3] = static_cast<uint16_t>(static_cast<int8_t>(seed >> 7) * static_cast<uint8_t>(seed));
}

} // namespace

int main() { checkAgainstHost<uint64_t, 4, compute>(200, std::equal_to<>()); }
