// How the runtime's time and memory grow with live mappings and with launches.
// Usage: scaling MAPPINGS LAUNCHES
#include "bench/Measure.h"

#include <omp.h>
#include <unistd.h>

#include <fstream>
#include <string>

namespace bench {
namespace {

double residentBytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

void mapEach(int *cells, int begin, int end) {
  for (int i = begin; i < end; ++i) {
#pragma omp target enter data map(to : cells[i : 1])
  }
}

// A region names each of its mappings, so it takes a macro to write one with a hundred.
// clang-format off
#define TEN(X, T) X(T##0) X(T##1) X(T##2) X(T##3) X(T##4) X(T##5) X(T##6) X(T##7) X(T##8) X(T##9)
#define HUNDRED(X) TEN(X, 10) TEN(X, 11) TEN(X, 12) TEN(X, 13) TEN(X, 14) \
                   TEN(X, 15) TEN(X, 16) TEN(X, 17) TEN(X, 18) TEN(X, 19)
// clang-format on
#define DECLARE(N) const int *cell##N = cells + ((N) - 100) * step;
#define ADD(N) sum += *cell##N;

/// Reads a hundred cells, each of which holds 1 and is a mapping of its own.
void sumHundred(const int *cells, int step) {
  HUNDRED(DECLARE)
  int sum = 0;
#pragma omp target map(tofrom : sum)
  if (!omp_is_initial_device()) {
    HUNDRED(ADD)
  }
  require(sum == 100, "region with a hundred mappings");
}

void measureMappings(int many) {
  constexpr int few = 1100;
  constexpr int repeats = 500;
  std::vector<int> cells(many + 100, 1);
  const auto region = [&] { sumHundred(cells.data(), few / 100); };

  mapEach(cells.data(), 0, few);
  report("few", medianSeconds(repeats, region));
  const double before = residentBytes();
  mapEach(cells.data(), few, many + 100);
  report("mapping", (residentBytes() - before) / (many + 100 - few));
  report("many", medianSeconds(repeats, region));
}

void measureGrowth(int launches) {
  int count = 0;
  const auto launch = [&count](int times) {
    for (int i = 0; i < times; ++i) {
      int value = count;
#pragma omp target map(tofrom : value)
      value += omp_is_initial_device() ? 0 : 1;
      count = value;
    }
  };
  constexpr int warmUp = 1000;
  launch(warmUp);
  const double before = residentBytes();
  launch(launches);
  report("growth", residentBytes() - before);
  require(count == warmUp + launches, "repeated launches");
}

} // namespace
} // namespace bench

int main(int argc, char **argv) {
  using namespace bench;
  require(argc == 3 && std::stoi(argv[1]) > 1000, "give MAPPINGS, above 1000, and LAUNCHES");
  measureGrowth(std::stoi(argv[2]));
  measureMappings(std::stoi(argv[1]));
}
