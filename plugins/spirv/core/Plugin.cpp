#include "core/Plugin.h"

#include "common/Error.h"
#include "core/Discovery.h"
#include "os/HostState.h"

#include <pthread.h>

namespace ompspirv {
namespace {

std::atomic<bool> forkedChild = false;

} // namespace

Plugin &Plugin::get() {
  refuseForkedChild();
  static Plugin &plugin = *new Plugin;
  return plugin;
}

bool Plugin::isForkedChild() { return forkedChild.load(std::memory_order_relaxed); }

void Plugin::refuseForkedChild() {
  if (isForkedChild())
    throw Error("this process was forked after its parent had started the device drivers, which do "
                "not survive fork. Offload only in the parent, or exec in the child");
}

Plugin::Plugin() : options(Options::fromEnvironment()) {
  pthread_atfork(nullptr, nullptr, [] { forkedChild = true; });
  const DriverSection section;
  chosen = chooseDevices(installedDrivers(options), options);
  slots.resize(chosen.devices.size());
}

size_t Plugin::checkedIndex(int32_t number) const {
  if (number < 0 || number >= std::ssize(chosen.devices))
    throw Error("there is no SPIR-V device ", number, "; there are ", chosen.devices.size());
  return number;
}

const DeviceInfo &Plugin::info(int32_t number) const {
  return chosen.devices[checkedIndex(number)].info;
}

Device &Plugin::device(int32_t number) {
  const size_t index = checkedIndex(number);
  Slot &slot = slots[index];
  if (Device *open = slot.device.load(std::memory_order_acquire))
    return *open;
  const std::scoped_lock lock(slot.mutex);
  if (slot.device == nullptr)
    slot.device = new Device(chosen.devices[index], options);
  return *slot.device;
}

} // namespace ompspirv
