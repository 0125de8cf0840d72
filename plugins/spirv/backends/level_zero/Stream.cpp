#include "backends/level_zero/Stream.h"

#include "backends/level_zero/Program.h"
#include "core/Arithmetic.h"

#include <array>
#include <numeric>
#include <utility>

namespace ompspirv::level_zero {
namespace {

constexpr uint32_t longestChain = 256;
/// Up to this, handing over between engines costs more than the copy.
constexpr uint64_t largestComputeEngineCopy = kibibytes(64);

} // namespace

LevelZeroStream::LevelZeroStream(const LevelZeroTarget &target, uint32_t number,
                                 EventSupply &chainSupply, EventSupply &recordSupply)
    : target(target), api(target.api), number(number), chainSupply(chainSupply),
      recordSupply(recordSupply) {}

ze_command_list_handle_t LevelZeroStream::listFor(const Engine &engine,
                                                  ze_command_list_handle_t &list) {
  if (list == nullptr) {
    const ze_command_queue_desc_t description{.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                              .ordinal = engine.ordinal,
                                              .index = number % engine.queues,
                                              .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};
    target.check(
        api.zeCommandListCreateImmediate(target.context, target.device, &description, &list),
        "zeCommandListCreateImmediate");
  }
  return list;
}

ze_event_handle_t LevelZeroStream::nextEvent() {
  if (eventsInFlight == longestChain)
    awaitEvents();
  for (; eventsToReset != 0; --eventsToReset)
    target.check(api.zeEventHostReset(events[eventsToReset - 1]), "zeEventHostReset");
  if (eventsInFlight == events.size())
    events.push_back(chainSupply.take());
  return events[eventsInFlight];
}

ze_event_handle_t *LevelZeroStream::lastEvent() {
  return eventsInFlight != 0 ? &events[eventsInFlight - 1] : nullptr;
}

template <class Command>
void LevelZeroStream::append(const char *call, ze_event_handle_t signal, const Command &command) {
  ze_event_handle_t *previous = lastEvent();
  target.check(command(signal, previous != nullptr ? 1 : 0, previous), call);
  ++eventsInFlight;
}

void LevelZeroStream::copy(void *to, const void *from, uint64_t size, Direction direction) {
  const bool onCopyEngine =
      target.copyEngine && direction != Direction::WithinDevice && size > largestComputeEngineCopy;
  ze_command_list_handle_t list = onCopyEngine ? listFor(*target.copyEngine, copyList)
                                               : listFor(target.computeEngine, computeList);
  append("zeCommandListAppendMemoryCopy", nextEvent(),
         std::bind_front(api.zeCommandListAppendMemoryCopy, list, to, from, size));
}

void LevelZeroStream::fill(void *to, uint8_t byte, uint64_t size) {
  // The driver may read the pattern as late as when the command runs.
  static constexpr auto patterns = [] {
    std::array<uint8_t, 256> bytes{};
    std::iota(bytes.begin(), bytes.end(), 0);
    return bytes;
  }();
  append("zeCommandListAppendMemoryFill", nextEvent(),
         std::bind_front(api.zeCommandListAppendMemoryFill,
                         listFor(target.computeEngine, computeList), to, &patterns[byte], 1, size));
}

void LevelZeroStream::launch(DriverProgram &program, const Grid &grid,
                             std::span<const uint64_t> arguments) {
  auto &kernel = static_cast<LevelZeroProgram &>(program);
  const ze_group_count_t groups{grid.groups, 1, 1};
  ze_command_list_handle_t list = listFor(target.computeEngine, computeList);
  ze_event_handle_t signal = nextEvent();
  const auto configurationHeld = kernel.configure(grid, arguments);
  append("zeCommandListAppendLaunchKernel", signal,
         std::bind_front(api.zeCommandListAppendLaunchKernel, list, kernel.handle(), &groups));
}

void LevelZeroStream::wait() {
  awaitEvents();
  if (!exposed)
    return;
  // With nothing to wait for, a barrier covers the program's own commands too.
  append("zeCommandListAppendBarrier", nextEvent(),
         std::bind_front(api.zeCommandListAppendBarrier, computeList));
  awaitEvents();
}

void LevelZeroStream::awaitEvents() {
  if (eventsInFlight == 0)
    return;
  target.check(api.zeEventHostSynchronize(events[eventsInFlight - 1], UINT64_MAX),
               "zeEventHostSynchronize");
  eventsToReset = std::exchange(eventsInFlight, 0);
  followedEvents.clear();
}

std::shared_ptr<DriverEvent> LevelZeroStream::record() {
  ze_command_list_handle_t list = listFor(target.computeEngine, computeList);
  if (exposed)
    target.check(api.zeCommandListAppendBarrier(list, nullptr, 0, nullptr),
                 "zeCommandListAppendBarrier");
  // Now, since `follow` would reset a full chain while the barrier below waits for it.
  nextEvent();
  auto event = std::make_shared<LevelZeroEvent>(recordSupply);
  // It outlives the chain's next reset, so it cannot be a link of the chain. The chain follows it.
  ze_event_handle_t *previous = lastEvent();
  target.check(
      api.zeCommandListAppendBarrier(list, event->handle(), previous != nullptr ? 1 : 0, previous),
      "zeCommandListAppendBarrier");
  follow(event);
  return event;
}

void LevelZeroStream::follow(const std::shared_ptr<DriverEvent> &event) {
  ze_command_list_handle_t list = listFor(target.computeEngine, computeList);
  append("zeCommandListAppendBarrier", nextEvent(),
         [&](ze_event_handle_t signal, uint32_t count, const ze_event_handle_t *previous) {
           std::array waits{static_cast<LevelZeroEvent &>(*event).handle(),
                            count != 0 ? *previous : nullptr};
           return api.zeCommandListAppendBarrier(list, signal, count + 1, waits.data());
         });
  followedEvents.push_back(event);
}

tgt_rtl_native_handles LevelZeroStream::nativeHandles() {
  ze_command_list_handle_t list = listFor(target.computeEngine, computeList);
  exposed = true;
  return {target.driver, target.device, target.context, list};
}

} // namespace ompspirv::level_zero
