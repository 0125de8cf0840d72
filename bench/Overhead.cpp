// Times the operations of Calls.h and checks their results.
// Usage: overhead start ARGUMENT...   reports when the first kernel ended, then waits for its input
//                                     to close, so that its memory can be read from outside
//        overhead BYTES ARGUMENT...   measures launches, and transfers of that size
#include "bench/Calls.h"
#include "bench/Measure.h"

namespace bench {
namespace {

void measureStart() {
  int value = 41;
  increment(value);
  require(value == 42, "first kernel");
  report("started", now());
  while (std::getchar() != EOF) {
  }
}

void measureLaunches() {
  constexpr int repeats = 3000;
  report("empty", medianSeconds(repeats, launchEmpty));

  int value = 0;
  report("scalar", medianSeconds(repeats, [&] { increment(value); }));
  require(value == repeats + 1, "region with a mapped scalar");

  value = 0;
  report("sum", medianSeconds(repeats, [&] { addTerms(value); }));
  require(value == (repeats + 1) * (sumTerms * (sumTerms - 1) / 2), "region with a reduction");
}

void measureTransfers(size_t bytes) {
  std::vector<char> data(bytes);
  prepareTransfers(bytes);
  std::vector<double> uploads;
  std::vector<double> downloads;
  for (size_t round = 0; round < 5; ++round) {
    const auto valueAt = [&](size_t i) { return static_cast<char>(i + (i >> 12) + round); };
    for (size_t i = 0; i < bytes; ++i)
      data[i] = valueAt(i);
    uploads.push_back(secondsFor([&] { upload(data.data(), bytes); }));
    std::fill(data.begin(), data.end(), 0);
    downloads.push_back(secondsFor([&] { download(data.data(), bytes); }));
    for (size_t i = 0; i < bytes; ++i)
      require(data[i] == valueAt(i), "transfers");
  }
  report("upload", median(uploads));
  report("download", median(downloads));
}

} // namespace
} // namespace bench

int main(int argc, char **argv) {
  using namespace bench;
  require(argc >= 2, "give `start` or a number of bytes");
  openDevice({argv + 2, argv + argc});
  if (argv[1] == std::string("start")) {
    measureStart();
  } else {
    measureLaunches();
    measureTransfers(std::stoull(argv[1]));
  }
}
