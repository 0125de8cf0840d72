// What the programs share that time kernels on arrays.
#pragma once

#include "bench/Kernels.h"
#include "bench/Measure.h"

#include <string>

namespace bench {

inline constexpr int repeats = 15;

/// An array on the host, and its copy where the kernels run.
template <class T>
class Array {
public:
  template <class Generator>
  Array(int size, Generator valueAt) : host(size) {
    for (int i = 0; i < size; ++i)
      host[i] = static_cast<T>(valueAt(i));
    device = static_cast<T *>(copyIn(host.data(), bytes()));
  }
  explicit Array(int size) : Array(size, [](int) { return 0; }) {}
  Array(const Array &) = delete;
  Array &operator=(const Array &) = delete;
  ~Array() { release(device, bytes()); }

  [[nodiscard]] size_t bytes() const { return host.size() * sizeof(T); }

  /// Fetches the copy and compares each element.
  template <class Predicate>
  void check(const char *what, Predicate isRight) {
    copyOut(host.data(), device, bytes());
    for (size_t i = 0; i < host.size(); ++i)
      require(isRight(static_cast<int>(i), host[i]), what);
  }

  std::vector<T> host;
  T *device;
};

/// `amount` is the bytes, operations or elements of one call.
template <class Work>
void measure(const std::string &name, double amount, Work work) {
  report(name.c_str(), medianSeconds(repeats, work));
  report((name + ".amount").c_str(), amount);
}

inline unsigned scramble(int i) { return (static_cast<unsigned>(i) * 2654435761U) >> 8; }

inline int readScale(int argc, char **argv) {
  const int scale = argc == 2 ? std::stoi(argv[1]) : 0;
  require(scale >= 16 && scale <= 28, "give one argument, a scale from 16 to 28");
  return scale;
}

} // namespace bench
