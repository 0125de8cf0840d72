// Times the kernels of Tiles.h on 2^SCALE elements.
#include "bench/Tiles.h"
#include "bench/Array.h"

namespace bench {
namespace {

int valueAt(int i) { return static_cast<int>(scramble(i) % 8); }

float sumOf(int first, int last) {
  int sum = 0;
  for (int i = first; i <= last; ++i)
    sum += valueAt(i);
  return static_cast<float>(sum);
}

void measureTiles(int scale) {
  const int n = 1 << scale;
  const Array<float> in(n + 2 * radius, valueAt);
  Array<float> out(n);
  const auto bytes = static_cast<double>(out.bytes());

  measure("reverse", 2 * bytes, [&] { reverseRuns(out.device, in.device, n); });
  out.check("reversal", [&](int i, float value) { return value == in.host[i ^ (teamSize - 1)]; });

  measure("smooth", 2 * bytes, [&] { smooth(out.device, in.device, n); });
  out.check("stencil", [](int i, float value) { return value == sumOf(i, i + 2 * radius); });

  measure("scan", 2 * bytes, [&] { scanRuns(out.device, in.device, n); });
  out.check("scan", [&](int i, float value) {
    return value == in.host[i] + (i % teamSize == 0 ? 0 : out.host[i - 1]);
  });

  Array<float> sums(n / teamSize);
  measure("sum", bytes, [&] { sumRuns(sums.device, in.device, n); });
  sums.check("tree reduction", [](int run, float value) {
    return value == sumOf(run * teamSize, (run + 1) * teamSize - 1);
  });

  const int side = 1 << (scale / 2);
  measure("transpose", 2.0 * side * side * sizeof(float),
          [&] { transpose(out.device, in.device, side); });
  out.check("transpose", [&](int i, float value) {
    return i >= side * side || value == in.host[i % side * side + i / side];
  });
}

} // namespace
} // namespace bench

int main(int argc, char **argv) { bench::measureTiles(bench::readScale(argc, argv)); }
