// Times the kernels of Forms.h and checks their results.
// Usage: forms SCALE, where the arrays have 2^SCALE floats.
#include "bench/Forms.h"

#include "bench/Array.h"

namespace bench {
namespace {

void measureLoops(const Array<float> &x) {
  const int n = static_cast<int>(x.host.size());
  for (const auto &[name, loopForm] :
       {std::pair{"distribute", LoopForm::Distribute},
        std::pair{"distribute-simd", LoopForm::DistributeSimd},
        std::pair{"without-teams", LoopForm::WithoutTeams},
        std::pair{"inside-target", LoopForm::InsideTarget}, std::pair{"dynamic", LoopForm::Dynamic},
        std::pair{"guided", LoopForm::Guided}}) {
    Array<float> y(n);
    measure(name, 2.0 * x.bytes(), [&, form = loopForm] { scale(form, y.device, x.device, n); });
    y.check(name, [&](int i, float value) { return value == 2 * x.host[i] + 1; });
  }
}

void measureRows(const Array<float> &table, int length) {
  const int rows = static_cast<int>(table.host.size()) / length;
  const double bytes = 4.0 * rows * length;
  const std::string suffix = '-' + std::to_string(length);
  std::vector<float> sums(rows);
  std::vector<double> weights(rows);
  for (int i = 0; i < rows * length; ++i) {
    sums[i / length] += table.host[i];
    weights[i / length] += std::exp(table.host[i]);
  }
  for (const auto &[name, rowForm] :
       {std::pair{"parallel-for", RowForm::ParallelFor}, std::pair{"simd", RowForm::Simd},
        std::pair{"loop", RowForm::Loop}}) {
    Array<float> found(rows);
    measure(name + suffix, bytes,
            [&, form = rowForm] { sumRows(form, found.device, table.device, rows, length); });
    found.check(name, [&](int row, float sum) { return sum == sums[row]; });
  }
  Array<float> out(rows * length);
  measure("softmax" + suffix, 2 * bytes, [&] { softmax(out.device, table.device, rows, length); });
  out.check("softmax", [&](int i, float value) {
    return std::abs(value * weights[i / length] / std::exp(table.host[i]) - 1) < 1e-3;
  });
}

void measureSection(int n, int count) {
  const Array<int> values(n, [count](int i) { return scramble(i) % count; });
  std::vector<int> bins(count);
  measure("section-" + std::to_string(count), static_cast<double>(values.bytes()),
          [&] { countValues(bins.data(), count, values.device, n); });
  for (const int value : values.host)
    bins[value] -= repeats + 1;
  require(bins == std::vector<int>(count), "section");
}

void measureTimeLoop(int n, int steps) {
  Array<float> x(n);
  measure("time-loop", steps, [&] { timeLoop(x.device, n, steps); });
  const int expected = (repeats + 1) * (steps * (steps - 1) / 2);
  x.check("time loop", [&](int, float value) { return value == static_cast<float>(expected); });
}

} // namespace
} // namespace bench

int main(int argc, char **argv) {
  using namespace bench;
  const int scale = readScale(argc, argv);
  const Array<float> table(1 << scale, [](int i) { return scramble(i) % 8; });
  measureLoops(table);
  for (const int length : {8, 20, 32, 201, 4096})
    measureRows(table, length);
  for (const int count : {10, 1000})
    measureSection(1 << scale, count);
  const auto [n, steps] = timeLoopSize(scale);
  measureTimeLoop(n, steps);
}
