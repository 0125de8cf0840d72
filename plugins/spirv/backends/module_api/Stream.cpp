#include "backends/module_api/Stream.h"

#include "backends/module_api/Event.h"
#include "backends/module_api/Program.h"
#include "core/Arithmetic.h"

namespace ompspirv::module_api {

ModuleStream::ModuleStream(ModuleContext &context, bool timed)
    : context(context), api(context.api), timed(timed) {
  const CurrentCard current(context);
  context.call(api.createStream, &stream, nonBlockingStream);
}

void ModuleStream::copy(void *to, const void *from, uint64_t size, Direction /*direction*/) {
  const CurrentCard current(context);
  context.copy(to, from, size, stream);
}

void ModuleStream::fill(void *to, uint8_t byte, uint64_t size) {
  const CurrentCard current(context);
  context.call(api.fill, to, byte, size, stream);
}

void ModuleStream::launch(DriverProgram &program, const Grid &grid,
                          std::span<const uint64_t> arguments) {
  const CurrentCard current(context);
  const LaunchParameters launch =
      static_cast<ModuleProgram &>(program).describeLaunch(grid, arguments, argumentAddresses);
  context.call(api.launch, launch.function, launch.groups[0], 1, 1, launch.groupSize[0], 1, 1,
               launch.sharedBytes, stream, launch.arguments, nullptr);
}

bool ModuleStream::launchBatch(std::span<const Launch> batch) {
  const CurrentCard current(context);
  return context.launchBatch(batch, stream);
}

void ModuleStream::wait() {
  const CurrentCard current(context);
  context.call(api.waitForStream, stream);
}

std::shared_ptr<DriverEvent> ModuleStream::recordEvent(bool withTime) {
  const CurrentCard current(context);
  auto event = std::make_shared<ModuleEvent>(context, withTime);
  context.call(api.recordEvent, event->handle(), stream);
  return event;
}

void ModuleStream::follow(const std::shared_ptr<DriverEvent> &event) {
  const CurrentCard current(context);
  context.call(api.followEvent, stream, static_cast<ModuleEvent &>(*event).handle(), 0);
}

tgt_rtl_native_handles ModuleStream::nativeHandles() {
  return {nullptr, pointerTo(context.card.device), context.handle, stream};
}

} // namespace ompspirv::module_api
