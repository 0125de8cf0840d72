#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace ompspirv {

/// CLOCK_MONOTONIC.
uint64_t monotonicNanoseconds();

/// The time as kernels see it. Portable SPIR-V has no clock, so while any kernel that asks for the
/// time is in flight, a host thread keeps a word of host-visible memory up to date.
class Clock {
public:
  /// The clock must never be destroyed, and the word never freed.
  explicit Clock(uint64_t *word);

  [[nodiscard]] const uint64_t *address() const { return word; }
  /// Keeps the clock running until `release`.
  void acquire();
  void release();

private:
  [[noreturn]] void run();
  void advance();

  uint64_t *word;
  std::mutex mutex;
  std::condition_variable wanted;
  unsigned users = 0;
};

} // namespace ompspirv
