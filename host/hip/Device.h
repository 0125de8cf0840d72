#pragma once

#include "host/devices/OffloadDevice.h"
#include "host/hip/Errors.h"

#include <span>

namespace ompspirv::hip {

class Stream;

/// HIP's side of a device. It has the number that OpenMP gives it, and lasts as long as the
/// process.
class Device {
public:
  /// Empty if there is none.
  static std::span<Device *const> all();
  static Device &numbered(int number);
  /// The one that this thread chose with `hipSetDevice`.
  static Device &current();
  void makeCurrent() const;

  explicit Device(OffloadDevice &offload) : offload(offload), plugin(offload.plugin) {}

  /// What a null stream stands for.
  const std::shared_ptr<Stream> &defaultStream();
  /// Waits for all its streams, and then reports the first failure.
  void synchronize();

  OffloadDevice &offload;
  const PluginApi &plugin;
  /// How many created streams keep in step with the default one.
  std::atomic<uint32_t> blockingStreams = 0;
  std::atomic<bool> isInUse = false;

private:
  std::once_flag streamCreated;
  std::shared_ptr<Stream> stream;
};

/// True once the drivers have gone at exit, and with them whatever there was to give back.
bool hasEnded();

} // namespace ompspirv::hip
