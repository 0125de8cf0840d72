// Timing and reporting for every benchmark program. Each prints `name value` lines, and fails if a
// result is wrong.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace bench {

/// On the clock of Python's time.monotonic.
inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

template <class Work>
double secondsFor(Work work) {
  const double start = now();
  work();
  return now() - start;
}

inline double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

/// Calls `work` once more than `repeats`: the first call, which may build a kernel, is not timed.
template <class Work>
double medianSeconds(int repeats, Work work) {
  work();
  std::vector<double> times(repeats);
  for (double &time : times)
    time = secondsFor(work);
  return median(times);
}

inline void report(const char *name, double value) {
  std::printf("%s %.15g\n", name, value);
  std::fflush(stdout);
}

inline void require(bool holds, const char *what) {
  if (holds)
    return;
  std::fprintf(stderr, "failed: %s\n", what);
  std::_Exit(1);
}

} // namespace bench
