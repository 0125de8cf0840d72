#pragma once

#include "host/devices/OffloadDevice.h"
#include "host/devices/PluginApi.h"
#include "host/devices/Registry.h"
#include "host/process/ExitWatch.h"

#include <deque>

namespace ompspirv {

/// What an OpenMP device number stands for: one of our devices, one of the stock library's, or
/// the host. While it names one of ours, the process's teardown waits for it.
class Target {
public:
  Target() = default;
  explicit Target(OffloadDevice &device);
  explicit Target(int32_t stockNumber) : stockNumber(stockNumber) {}
  ~Target();
  Target(const Target &) = delete;
  Target &operator=(const Target &) = delete;

  [[nodiscard]] bool isStock() const { return stockNumber >= 0; }
  [[nodiscard]] bool isHost() const { return device == nullptr && !isStock(); }

  OffloadDevice *const device = nullptr;
  const int32_t stockNumber = -1;
};

/// The process's devices and modules. It is never destroyed, since static destructors offload too.
class Runtime {
public:
  /// The first call finds the devices. It never calls libomp, whose start-up may ask for their
  /// number.
  static Runtime &get();
  /// The same object, for modules that come and go, which need no device.
  static Runtime &withoutDevices();

  void registerModule(const BinaryDescriptor *descriptor);
  void unregisterModule(const BinaryDescriptor *descriptor);

  /// Ours come first, then the stock library's. This is also the host's number.
  [[nodiscard]] int32_t deviceCount() const;
  [[nodiscard]] int32_t ownDeviceCount() const { return static_cast<int32_t>(devices.size()); }
  OffloadDevice &ownDevice(int64_t number) { return devices[number]; }
  /// Empty if we have one.
  [[nodiscard]] const std::string &whyNoOwnDevices() const { return whyNoDevices; }
  [[nodiscard]] bool isValid(int64_t number) const {
    return number >= -1 && number <= deviceCount();
  }

  /// For a directive, where -1 is the default device. Applies OMP_TARGET_OFFLOAD.
  Target forConstruct(int64_t number);
  /// For an API routine, where -1 is the host.
  Target forRoutine(int64_t number);

  /// True once `exit` has removed the last module, and the drivers are about to follow.
  [[nodiscard]] bool hasEnded() const { return ended; }
  [[nodiscard]] bool isTooLate() const { return hasEnded() && isLeftBehind(); }
  /// For work that such a thread can no longer do. Deferred work is dropped, since libomp waits for
  /// its helper threads at exit. Any other thread would go on to use results that do not exist, so
  /// it sleeps until the process is gone.
  static void abandon(bool nowait);

  /// Not under a tool or a profiler, which report each directive's end.
  [[nodiscard]] bool letsWorkStayQueued() const;

  void printTables();

private:
  Runtime();
  void start();
  void findDevices();
  void explainMissingDevices();

  PluginApi plugin{};
  Registry registry;
  std::deque<OffloadDevice> devices;
  bool disabled = false;
  bool mandatory = false;
  bool hidesStock = false;
  bool alwaysWaits = false;
  std::string whyNoDevices;

  bool startsLate = false;
  std::once_flag starting;
  std::atomic<bool> started = false;
  std::once_flag toolConnected;
  std::once_flag explained;
  std::atomic<bool> ended = false;
};

} // namespace ompspirv
