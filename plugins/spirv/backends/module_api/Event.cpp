#include "backends/module_api/Event.h"

#include <algorithm>

namespace ompspirv::module_api {

ModuleEvent::ModuleEvent(const ModuleContext &context, bool timed) : context(context) {
  context.call(context.api.createEvent, &event,
               context.eventFlags() | (timed ? 0 : eventWithoutTiming));
}

ModuleEvent::~ModuleEvent() {
  // If the event is still pending, the driver frees it once it is done.
  context.release(context.api.destroyEvent, event);
}

bool ModuleEvent::isDone() {
  const CurrentCard current(context);
  const Result code = context.api.queryEvent(event);
  if (code != notReady)
    context.check(code, context.api.queryEvent.name);
  return code == success;
}

void ModuleEvent::wait() {
  const CurrentCard current(context);
  context.call(context.api.waitForEvent, event);
}

uint64_t ModuleEvent::nanosecondsSince(DriverEvent &earlier) {
  const CurrentCard current(context);
  float milliseconds = 0;
  context.call(context.api.elapsedTime, &milliseconds, static_cast<ModuleEvent &>(earlier).event,
               event);
  return static_cast<uint64_t>(std::max(milliseconds, 0.0F) * 1e6);
}

} // namespace ompspirv::module_api
