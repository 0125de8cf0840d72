#include "queue/Clock.h"

#include "os/HostState.h"

#include <sys/prctl.h>

#include <atomic>
#include <chrono>

namespace ompspirv {

uint64_t monotonicNanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Clock::Clock(ClockWords *words, uint32_t megahertz) : words(words) {
  *words = {.cyclePicoseconds = megahertz == 0 ? 0 : 1000000 / megahertz};
  startServiceThread([this] { run(); });
}

Clock::Use Clock::acquire() {
  const std::scoped_lock lock(mutex);
  advance();
  if (users++ == 0)
    words->launched = words->now;
  wanted.notify_one();
  return Use(this);
}

void Clock::release() {
  const std::scoped_lock lock(mutex);
  --users;
}

void Clock::run() {
  constexpr std::chrono::microseconds tick(50);
  prctl(PR_SET_TIMERSLACK, 1000);
  std::unique_lock lock(mutex);
  for (;;) {
    wanted.wait(lock, [&] { return users != 0; });
    advance();
    wanted.wait_for(lock, tick);
  }
}

void Clock::advance() {
  std::atomic_ref(words->now).store(monotonicNanoseconds(), std::memory_order_relaxed);
}

} // namespace ompspirv
