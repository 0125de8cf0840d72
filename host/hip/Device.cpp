#include "host/hip/Device.h"

#include "host/devices/Runtime.h"
#include "host/hip/Stream.h"
#include "host/tracing/Report.h"

namespace ompspirv::hip {
namespace {

thread_local int currentNumber = 0;
std::atomic<bool> hasStarted = false;

const std::vector<Device *> *findDevices(Runtime &runtime) {
  auto *devices = new std::vector<Device *>;
  for (int32_t number = 0; number < runtime.ownDeviceCount(); ++number)
    devices->push_back(new Device(runtime.ownDevice(number)));
  if (!runtime.whyNoOwnDevices().empty())
    report(concat("no usable device: ", runtime.whyNoOwnDevices()));
  hasStarted = true;
  return devices;
}

} // namespace

bool hasEnded() { return hasStarted && Runtime::withoutDevices().hasEnded(); }

std::span<Device *const> Device::all() {
  Runtime &runtime = *failingWith(hipErrorNotInitialized, [] { return &Runtime::get(); });
  require(!runtime.hasEnded(), hipErrorDeinitialized);
  static const auto *const devices = findDevices(runtime);
  return *devices;
}

Device &Device::numbered(int number) {
  const std::span devices = all();
  require(!devices.empty(), hipErrorNoDevice);
  require(number >= 0 && number < std::ssize(devices), hipErrorInvalidDevice);
  return *devices[number];
}

Device &Device::current() { return numbered(currentNumber); }

void Device::makeCurrent() const { currentNumber = offload.number; }

const std::shared_ptr<Stream> &Device::defaultStream() {
  if (!isInUse.load(std::memory_order_acquire))
    std::call_once(streamCreated, [&] {
      stream = std::make_shared<Stream>(*this, Stream::Kind::Default);
      isInUse = true;
    });
  return stream;
}

void Device::synchronize() {
  if (!isInUse)
    return;
  std::exception_ptr failure;
  const auto wait = [&](Stream &each) {
    try {
      each.wait();
    } catch (...) {
      failure = failure ? failure : std::current_exception();
    }
  };
  wait(*stream);
  for (const auto &[handle, created] : createdStreams(*this))
    wait(*created);
  if (failure)
    std::rethrow_exception(failure);
}

} // namespace ompspirv::hip
