// Times the kernels of Kernels.h and checks their results.
// Usage: throughput SCALE, where the stream arrays have 2^SCALE doubles and the rest follow suit.
#include "bench/Array.h"

namespace bench {
namespace {

// Inputs are small integers wherever they can be, so that results are exact in any order.

void measureStream(int n) {
  const auto first = [](int i) { return i % 61; };
  Array<double> a(n, first);
  Array<double> b(n);
  Array<double> c(n);
  const double bytes = static_cast<double>(a.bytes());

  measure("copy", 2 * bytes, [&] { copy(c.device, a.device, n); });
  c.check("copy", [&](int i, double value) { return value == first(i); });
  measure("mul", 2 * bytes, [&] { mul(b.device, c.device, 3, n); });
  b.check("mul", [&](int i, double value) { return value == 3 * first(i); });
  measure("add", 3 * bytes, [&] { add(c.device, a.device, b.device, n); });
  c.check("add", [&](int i, double value) { return value == 4 * first(i); });
  measure("triad", 3 * bytes, [&] { triad(a.device, b.device, c.device, 2, n); });
  a.check("triad", [&](int i, double value) { return value == 11 * first(i); });

  double expected = 0;
  for (int i = 0; i < n; ++i)
    expected += a.host[i] * b.host[i];
  measure("dot", 2 * bytes, [&] { require(dot(a.device, b.device, n) == expected, "dot"); });
}

void measureReduction(int n) {
  const Array<int> values(n, scramble);
  SumAndMax expected{0, 0};
  for (const int value : values.host)
    expected = {expected.sum + value, std::max(expected.max, value)};
  measure("reduction", static_cast<double>(values.bytes()), [&] {
    const SumAndMax found = sumAndMax(values.device, n);
    require(found.sum == expected.sum && found.max == expected.max, "reduction");
  });
}

void measureStencil(int n) {
  const Array<float> in(n * n, [](int i) { return scramble(i) % 1024; });
  Array<float> out(n * n);
  measure("stencil", 2.0 * in.bytes(), [&] { stencil(out.device, in.device, n); });
  out.check("stencil", [&](int at, float value) {
    const bool isInner = at / n > 0 && at / n < n - 1 && at % n > 0 && at % n < n - 1;
    return value == (isInner ? stencilAt(in.host.data(), at, n) : 0);
  });
}

void measureMatrixProduct(int n) {
  // a[i][k] = row(i) + k % 3 and b[k][j] = column(j) + k % 5, so the product has a closed form.
  const auto row = [](int i) { return i % 7; };
  const auto column = [](int j) { return j % 11; };
  const Array<float> a(n * n, [&](int at) { return row(at / n) + at % n % 3; });
  const Array<float> b(n * n, [&](int at) { return column(at % n) + at / n % 5; });
  Array<float> c(n * n);
  measure("matrix", 2.0 * n * n * n, [&] { matrixProduct(c.device, a.device, b.device, n); });

  int threes = 0;
  int fives = 0;
  int both = 0;
  for (int k = 0; k < n; ++k) {
    threes += k % 3;
    fives += k % 5;
    both += k % 3 * (k % 5);
  }
  c.check("matrix product", [&](int at, float value) {
    const int i = row(at / n);
    const int j = column(at % n);
    return value == static_cast<float>(n * i * j + i * fives + j * threes + both);
  });
}

void measureAtomics(int n) {
  const Array<int> values(n, [](int i) { return scramble(i) % binCount; });
  Array<int> bins(binCount);
  measure("atomics", n, [&] { histogram(bins.device, values.device, n); });
  std::vector<int> expected(binCount);
  for (const int value : values.host)
    expected[value] += repeats + 1;
  bins.check("histogram", [&](int bin, int count) { return count == expected[bin]; });
}

void measureMaths(int n) {
  const Array<float> spots(n, [](int i) { return 50 + scramble(i) % 10000 / 100.0; });
  const Array<float> years(n, [](int i) { return 0.25 + i % 100 / 20.0; });
  Array<float> prices(n);
  measure("maths", n, [&] { priceOptions(prices.device, spots.device, years.device, n); });
  prices.check("option prices", [&](int i, float price) {
    return std::abs(price - optionPrice<double>(spots.host[i], years.host[i])) < 1e-3;
  });
}

} // namespace
} // namespace bench

int main(int argc, char **argv) {
  using namespace bench;
  const int scale = readScale(argc, argv);
  measureStream(1 << scale);
  measureReduction(1 << scale);
  measureStencil(1 << (scale / 2));
  measureMatrixProduct(1 << std::max(6, scale - 15));
  measureAtomics(1 << (scale - 3));
  measureMaths(1 << (scale - 2));
}
