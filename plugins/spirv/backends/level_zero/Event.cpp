#include "backends/level_zero/Event.h"

namespace ompspirv::level_zero {

ze_event_handle_t EventSupply::take() {
  constexpr uint32_t poolSize = 64;
  const LevelZeroApi &api = target.api;
  const std::scoped_lock lock(mutex);
  ze_event_handle_t event = nullptr;
  if (!spares.empty()) {
    event = spares.back();
    target.check(api.zeEventHostReset(event), "zeEventHostReset");
    spares.pop_back();
    return event;
  }
  if (placesLeft == 0) {
    const ze_event_pool_flags_t timestamps = timed ? ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP : 0;
    const ze_event_pool_desc_t description{ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr,
                                           ZE_EVENT_POOL_FLAG_HOST_VISIBLE | timestamps, poolSize};
    ze_device_handle_t device = target.device;
    target.check(api.zeEventPoolCreate(target.context, &description, 1, &device, &pool),
                 "zeEventPoolCreate");
    placesLeft = poolSize;
  }
  const ze_event_desc_t description{ZE_STRUCTURE_TYPE_EVENT_DESC, nullptr, poolSize - placesLeft,
                                    ZE_EVENT_SCOPE_FLAG_HOST, ZE_EVENT_SCOPE_FLAG_HOST};
  target.check(api.zeEventCreate(pool, &description, &event), "zeEventCreate");
  --placesLeft;
  return event;
}

void EventSupply::giveBack(ze_event_handle_t event) {
  const std::scoped_lock lock(mutex);
  spares.push_back(event);
}

bool LevelZeroEvent::isDone() {
  const ze_result_t code = target.api.zeEventQueryStatus(event);
  if (code != ZE_RESULT_NOT_READY)
    target.check(code, "zeEventQueryStatus");
  return code == ZE_RESULT_SUCCESS;
}

void LevelZeroEvent::wait() {
  target.check(target.api.zeEventHostSynchronize(event, UINT64_MAX), "zeEventHostSynchronize");
}

uint64_t LevelZeroEvent::nanosecondsSince(DriverEvent &earlier) {
  // The counter may have wrapped.
  const uint32_t bits = target.properties.kernelTimestampValidBits;
  const uint64_t mask = bits < 64 ? (uint64_t{1} << bits) - 1 : UINT64_MAX;
  return ((ticks() - static_cast<LevelZeroEvent &>(earlier).ticks()) & mask) *
         target.properties.timerResolution;
}

uint64_t LevelZeroEvent::ticks() const {
  ze_kernel_timestamp_result_t stamps{};
  target.check(target.api.zeEventQueryKernelTimestamp(event, &stamps),
               "zeEventQueryKernelTimestamp");
  return stamps.global.kernelEnd;
}

} // namespace ompspirv::level_zero
