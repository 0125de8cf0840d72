#pragma once

#include "backends/Backend.h"
#include "backends/level_zero/Event.h"

namespace ompspirv::level_zero {

/// An immediate list for the compute engine and one for the copy engine. Commands in such lists may
/// overlap, so each waits for the event that the one before it signals.
class LevelZeroStream final : public DriverStream {
public:
  /// Streams take the hardware queues in turn, by `number`. `record` draws on `recordSupply`.
  LevelZeroStream(const LevelZeroTarget &target, uint32_t number, EventSupply &chainSupply,
                  EventSupply &recordSupply);

  void copy(void *to, const void *from, uint64_t size, Direction direction) override;
  void fill(void *to, uint8_t byte, uint64_t size) override;
  void launch(DriverProgram &program, const Grid &grid,
              std::span<const uint64_t> arguments) override;
  void wait() override;
  std::shared_ptr<DriverEvent> record() override;
  void follow(const std::shared_ptr<DriverEvent> &event) override;
  tgt_rtl_native_handles nativeHandles() override;

private:
  /// `list` is created at its first use.
  ze_command_list_handle_t listFor(const Engine &engine, ze_command_list_handle_t &list);
  /// An event that is not in use. May wait for earlier commands to free one.
  ze_event_handle_t nextEvent();
  /// Null if nothing is in flight.
  ze_event_handle_t *lastEvent();
  /// `command` takes the event to signal, and the count and array of those to wait for.
  template <class Command>
  void append(const char *call, ze_event_handle_t signal, const Command &command);
  void awaitEvents();

  const LevelZeroTarget &target;
  const LevelZeroApi &api;
  const uint32_t number;
  EventSupply &chainSupply;
  EventSupply &recordSupply;
  bool exposed = false;
  ze_command_list_handle_t computeList = nullptr;
  ze_command_list_handle_t copyList = nullptr;

  /// The chain: each command in flight signals the next of these.
  std::vector<ze_event_handle_t> events;
  size_t eventsInFlight = 0;
  size_t eventsToReset = 0;
  /// Commands in flight wait for these, so they must not be reset and used again yet.
  std::vector<std::shared_ptr<DriverEvent>> followedEvents;
};

} // namespace ompspirv::level_zero
