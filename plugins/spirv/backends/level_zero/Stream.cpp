#include "backends/level_zero/Stream.h"

#include "backends/level_zero/Program.h"
#include "core/Arithmetic.h"

#include <array>
#include <numeric>
#include <utility>

namespace ompspirv::level_zero {
namespace {

constexpr uint32_t poolSize = 64;
/// Up to this, handing over between engines costs more than the copy.
constexpr uint64_t largestComputeEngineCopy = kibibytes(64);

} // namespace

LevelZeroStream::LevelZeroStream(const LevelZeroTarget &target, uint32_t number, bool timed)
    : target(target), api(target.api), number(number), timed(timed) {
  // Events with timestamps are slow to query.
  const ze_event_pool_flags_t timestamps = timed ? ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP : 0;
  const ze_event_pool_desc_t description{ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr,
                                         ZE_EVENT_POOL_FLAG_HOST_VISIBLE | timestamps, poolSize};
  ze_device_handle_t device = target.device;
  target.check(api.zeEventPoolCreate(target.context, &description, 1, &device, &pool),
               "zeEventPoolCreate");
}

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
  if (eventsInFlight == poolSize)
    awaitEvents();
  for (; eventsToReset != 0; --eventsToReset)
    target.check(api.zeEventHostReset(events[eventsToReset - 1]), "zeEventHostReset");
  if (eventsInFlight == events.size()) {
    const ze_event_desc_t description{ZE_STRUCTURE_TYPE_EVENT_DESC, nullptr,
                                      static_cast<uint32_t>(events.size()),
                                      ZE_EVENT_SCOPE_FLAG_HOST, ZE_EVENT_SCOPE_FLAG_HOST};
    ze_event_handle_t event = nullptr;
    target.check(api.zeEventCreate(pool, &description, &event), "zeEventCreate");
    events.push_back(event);
  }
  return events[eventsInFlight];
}

template <class Command>
void LevelZeroStream::append(const char *call, ze_event_handle_t signal, const Command &command) {
  ze_event_handle_t *previous = eventsInFlight != 0 ? &events[eventsInFlight - 1] : nullptr;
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
  if (timed)
    kernelEvent = signal;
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
  if (kernelEvent != nullptr)
    readKernelTime();
}

void LevelZeroStream::readKernelTime() {
  ze_kernel_timestamp_result_t stamps{};
  target.check(api.zeEventQueryKernelTimestamp(std::exchange(kernelEvent, nullptr), &stamps),
               "zeEventQueryKernelTimestamp");
  // The counter may have wrapped.
  const uint32_t bits = target.properties.kernelTimestampValidBits;
  const uint64_t mask = bits < 64 ? (uint64_t{1} << bits) - 1 : UINT64_MAX;
  kernelNanoseconds = ((stamps.context.kernelEnd - stamps.context.kernelStart) & mask) *
                      target.properties.timerResolution;
}

tgt_rtl_native_handles LevelZeroStream::nativeHandles() {
  ze_command_list_handle_t list = listFor(target.computeEngine, computeList);
  exposed = true;
  return {target.driver, target.device, target.context, list};
}

} // namespace ompspirv::level_zero
