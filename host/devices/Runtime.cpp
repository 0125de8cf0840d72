#include "host/devices/Runtime.h"

#include "common/Settings.h"
#include "host/api/Libomp.h"
#include "host/launch/Backlog.h"
#include "host/launch/CrashReport.h"
#include "host/process/DriverExit.h"
#include "host/process/Loader.h"
#include "host/sanitizer/Sanitizer.h"
#include "host/stock/Stock.h"
#include "host/tracing/Ompt.h"
#include "host/tracing/Profile.h"
#include "host/tracing/Report.h"

#include <cstdlib>
#include <pthread.h>
#include <thread>

namespace ompspirv {
namespace {

std::atomic<bool> inForkedChild;
std::atomic<uint32_t> targetsInUse;
thread_local uint32_t targetsOfThisThread;

/// How long `exit` waits for other threads' work. It may have been called to escape a kernel that
/// hangs.
constexpr std::chrono::seconds exitPatience{10};

/// libomp looks us up in its own scope. If the program links libomp and opens the library that
/// links us with RTLD_LOCAL, we are not in that scope, and omp_get_num_devices would give 0.
void becomeVisibleToLibomp() {
  void *program = dlopen(nullptr, RTLD_LAZY);
  Dl_info self;
  if (dlsym(program, "__kmpc_global_thread_num") != nullptr &&
      dlsym(program, "__tgt_get_num_devices") == nullptr && dladdr(&inForkedChild, &self) != 0)
    dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
  (void)dlerror(); // Or the program's next call would find ours.
}

[[noreturn]] void refuseForkedChild() {
  throw Error("a child of fork cannot offload once its parent has used or counted the devices, "
              "because the drivers' threads and state stay in the parent; fork earlier, call exec, "
              "or start the process with posix_spawn");
}

} // namespace

Target::Target(OffloadDevice &device) : device(&device) {
  ++targetsInUse;
  ++targetsOfThisThread;
}

Target::~Target() {
  if (device == nullptr)
    return;
  --targetsOfThisThread;
  --targetsInUse;
}

Runtime &Runtime::get() {
  Runtime &runtime = withoutDevices();
  runtime.start();
  return runtime;
}

Runtime &Runtime::withoutDevices() {
  static auto *const runtime = new Runtime;
  return *runtime;
}

Runtime::Runtime() {
  const std::string policy = settings::targetOffload.choice().value_or("default");
  disabled = policy == "disabled";
  mandatory = policy == "mandatory";
  hidesStock = settings::plugin.choice().has_value();
  alwaysWaits = settings::wait.choice() == "always";
  infoBits = static_cast<uint32_t>(settings::info.number().value_or(0));
  // libomp acts on this one, but would only warn of a bad value and go on with device 0.
  (void)settings::defaultDevice.number();
  if (disabled)
    return;

  becomeVisibleToLibomp();
  // Drivers do not survive fork, so a program that may call it starts them at their first use.
  startsLate = loader::inspectProgram();
  plugin = loadPlugin();
  plugin.watch_crashes(reportCrash);
  profile::start();
  if (profile::active)
    plugin.enable_profiling();
  if (startsLate)
    reserveTurnForDriverExit();
}

void Runtime::start() {
  if (started.load(std::memory_order_acquire) || disabled)
    return;
  if (inForkedChild)
    refuseForkedChild();
  loader::withLock([&] { std::call_once(starting, &Runtime::findDevices, this); });
  started.store(true, std::memory_order_release);
}

void Runtime::findDevices() {
  pthread_atfork(nullptr, nullptr, [] { inForkedChild = true; });
  (void)stock::deviceCountIfFirst(); // Its first call needs the loader.
  markProgramLibraries();
  if (startsLate)
    loader::callBeforeEachLibraryStarts(collectDriverExitHandlers);
  int32_t count = 0;
  const int32_t status = plugin.init_plugin(&count);
  if (startsLate)
    loader::callBeforeEachLibraryStarts(nullptr);
  else
    reserveTurnForDriverExit();
  collectDriverExitHandlers();
  plugin.check(status);
  for (int32_t index = 0; index < count; ++index)
    devices.emplace_back(plugin, index, index);
  if (count == 0) {
    for (int32_t index = 0; const char *reason = plugin.skipped_driver(index); ++index)
      whyNoDevices += concat(index == 0 ? "" : "; ", reason);
    if (whyNoDevices.empty())
      whyNoDevices = "no driver is installed";
  }
}

void Runtime::registerModule(const BinaryDescriptor *descriptor) {
  if (disabled || inForkedChild)
    return;
  // Before the program's own constructors, so that no region's time includes it.
  if (!startsLate)
    start();
  loader::startLibomp();
  Module module{descriptor};
  for (const DeviceImage &image : std::span(descriptor->images, descriptor->imageCount)) {
    const std::span bytes(image.begin, image.end);
    if (plugin.is_plugin_binary(bytes.data(), bytes.size()) == 0)
      module.hasOtherImages = !hidesStock;
    else if (module.image.empty())
      module.image = bytes;
  }
  if (!module.image.empty())
    plugin.announce_binary(module.image.data(), module.image.size());
  sanitizer::activateFor(module.image);
  registry.add(module);
  if (module.hasOtherImages)
    stock::registerModule(descriptor);
}

void Runtime::unregisterModule(const BinaryDescriptor *descriptor) {
  if (inForkedChild)
    return;
  const Module module = registry.remove(descriptor);
  if (module.descriptor == nullptr)
    return;
  if (module.hasOtherImages)
    stock::unregisterModule(descriptor);
  if (!started.load(std::memory_order_acquire))
    return;
  if (!isExiting()) {
    for (OffloadDevice &device : devices)
      device.unloadModule(module, std::chrono::steady_clock::time_point::max());
    stopWatchingForExit(descriptor);
    return;
  }

  // `exit` was called from inside a construct, by a signal handler or a tool.
  if (targetsOfThisThread != 0)
    return;
  static const auto deadline = std::chrono::steady_clock::now() + exitPatience;
  ended = registry.modules().empty();
  while (ended && targetsInUse != 0 && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  for (OffloadDevice &device : devices)
    device.unloadModule(module, deadline);
  if (ended)
    ompt::finalizeDevices();
}

void Runtime::abandon(bool nowait) {
  Backlog::finishHeld();
  if (nowait)
    return;
  targetsInUse -= targetsOfThisThread;
  std::this_thread::sleep_for(3 * exitPatience);
  targetsInUse += targetsOfThisThread;
  throw Error("another thread has called exit; join this one before that");
}

bool Runtime::letsWorkStayQueued() const {
  return !alwaysWaits && !sanitizer::isActive() && !profile::active &&
         !ompt::active.load(std::memory_order_relaxed);
}

int32_t Runtime::deviceCount() const {
  // The program's calls then go straight to the stock library, so the host must keep that library's
  // number. Our callers get our devices under the numbers below it.
  if (const int32_t count = stock::deviceCountIfFirst())
    return count;
  return ownDeviceCount() + (hidesStock ? 0 : stock::deviceCount());
}

void Runtime::explainMissingDevices() {
  if (mandatory && deviceCount() == 0)
    throw Error("OMP_TARGET_OFFLOAD is mandatory, but there is no usable device: ", whyNoDevices);
  std::call_once(explained, [&] {
    report(concat("no usable ",
                  deviceCount() == 0 ? "device, so target regions run on the host: "
                                     : "SPIR-V device, only those of other targets: ",
                  whyNoDevices));
  });
}

Target Runtime::forConstruct(int64_t number) {
  if (disabled)
    return {};
  return forRoutine(number == defaultDevice ? omp_get_default_device() : number);
}

Target Runtime::forRoutine(int64_t number) {
  if (devices.empty() && !disabled)
    explainMissingDevices();
  const int32_t count = deviceCount();
  if (number == -1 || number == count || (count == 0 && number >= 0))
    return {};
  if (!isValid(number))
    throw Error("there is no device ", number, ": the devices are numbered from 0 to ", count - 1,
                ", and the host is ", count);
  if (inForkedChild)
    refuseForkedChild();
  if (stock::deviceCountIfFirst() != 0 && !devices.empty())
    number %= ownDeviceCount();
  if (number >= ownDeviceCount())
    return Target(static_cast<int32_t>(number) - ownDeviceCount());

  std::call_once(toolConnected, ompt::connect, [] { return get().deviceCount(); });
  OffloadDevice &device = devices[number];
  device.loadModules(registry, count);
  return Target(device);
}

void Runtime::printTables() {
  for (OffloadDevice &device : devices) {
    const std::scoped_lock lock(device.table.mutex);
    device.table.print(device.number);
  }
}

} // namespace ompspirv
