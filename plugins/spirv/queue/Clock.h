#pragma once

#include "omp-spirv/Launch.h"

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>

namespace ompspirv {

/// CLOCK_MONOTONIC.
uint64_t monotonicNanoseconds();

/// The time as kernels see it. Portable SPIR-V has no clock, so while any kernel that asks for the
/// time is in flight, a host thread keeps a word of host-visible memory up to date.
class Clock {
public:
  struct Releaser {
    void operator()(Clock *clock) const { clock->release(); }
  };
  /// The clock runs while one of these exists.
  using Use = std::unique_ptr<Clock, Releaser>;

  /// The clock must never be destroyed, and the words never freed.
  Clock(ClockWords *words, uint32_t megahertz);

  [[nodiscard]] const ClockWords *address() const { return words; }
  [[nodiscard]] Use acquire();

private:
  void release();
  [[noreturn]] void run();
  void advance();

  ClockWords *words;
  std::mutex mutex;
  std::condition_variable wanted;
  unsigned users = 0;
};

} // namespace ompspirv
