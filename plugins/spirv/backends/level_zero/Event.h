#pragma once

#include "backends/Backend.h"
#include "backends/level_zero/Api.h"

#include <mutex>

namespace ompspirv::level_zero {

/// Hands out the driver's events, which come in pools of a fixed size and are slow to make. Any
/// thread may use it.
class EventSupply {
public:
  /// Events with timestamps are slow to query.
  EventSupply(const LevelZeroTarget &target, bool timed) : target(target), timed(timed) {}

  /// One that is not signalled.
  [[nodiscard]] ze_event_handle_t take();
  /// No pending command may signal it or wait for it.
  void giveBack(ze_event_handle_t event);

  const LevelZeroTarget &target;

private:
  const bool timed;
  std::mutex mutex;
  ze_event_pool_handle_t pool = nullptr;
  uint32_t placesLeft = 0; ///< In that pool.
  std::vector<ze_event_handle_t> spares;
};

/// The streams that use it keep it until their commands are done.
class LevelZeroEvent final : public DriverEvent {
public:
  explicit LevelZeroEvent(EventSupply &supply)
      : supply(supply), target(supply.target), event(supply.take()) {}
  ~LevelZeroEvent() override { supply.giveBack(event); }
  LevelZeroEvent(const LevelZeroEvent &) = delete;
  LevelZeroEvent &operator=(const LevelZeroEvent &) = delete;

  bool isDone() override;
  void wait() override;
  uint64_t nanosecondsSince(DriverEvent &earlier) override;
  [[nodiscard]] ze_event_handle_t handle() const { return event; }

private:
  [[nodiscard]] uint64_t ticks() const;

  EventSupply &supply;
  const LevelZeroTarget &target;
  ze_event_handle_t event;
};

} // namespace ompspirv::level_zero
