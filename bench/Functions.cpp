// Times the loops of Functions.h and checks their results.
// Usage: functions SCALE, where the arrays have 2^SCALE elements.
#include "bench/Functions.h"

#include "bench/Array.h"

namespace bench {
namespace {

template <Function function, class Real>
void measureFunction(const std::string &name, const Array<Real> &xs, const Array<Real> &ys,
                     Array<Real> &values) {
  const int n = static_cast<int>(xs.host.size());
  measure(name, n, [&] { evaluate<function>(values.device, xs.device, ys.device, n); });
  values.check(name.c_str(), [&](int i, Real value) {
    return i % 61 != 0 || std::abs(value - valueOf<function>(xs.host[i], ys.host[i])) <=
                              1e-5 * (std::abs(value) + 1);
  });
}

template <class Real>
void measureFunctions(int n, const std::string &suffix) {
  const Array<Real> xs(n, [](int i) { return (scramble(i) % 4096 + 0.5) / 4096; });
  const Array<Real> ys(n, [](int i) { return (i % 1024 + 0.5) / 1024; });
  Array<Real> values(n);
#define BENCH_MEASURE(name, value) measureFunction<Function::name>(#name + suffix, xs, ys, values);
  BENCH_FUNCTIONS(BENCH_MEASURE)
}

} // namespace
} // namespace bench

int main(int argc, char **argv) {
  using namespace bench;
  const int n = 1 << readScale(argc, argv);
  measureFunctions<float>(n, "f");
  measureFunctions<double>(n, "");
}
