#pragma once

#include "backends/Backend.h"
#include "kernels/KernelCache.h"

#include <array>
#include <mutex>

namespace ompspirv {

/// Has the program `spirv-prebuild` put kernels in the cache before they are needed, on idle cores.
///
/// Threads of this process could not do that safely: a driver's compiler cannot be stopped at
/// `exit`, and may need the dynamic loader's lock while the program's thread holds it. Nothing here
/// fails, since each kernel is built anyway when it is needed.
class Prebuilder {
public:
  /// The program finds the image and its socket under these descriptors.
  static constexpr int imageDescriptor = 3;
  static constexpr int socketDescriptor = 4;

  /// Tells of a kernel that is needed or, with fixed parameters, orders that version of it.
  struct Message {
    uint32_t kernel = 0;
    uint32_t fixedCount = 0;
    std::array<FixedParameter, maxDirectArguments + launchFieldCount> fixed;
  };

  /// With no number of threads, it takes as many as there are idle cores.
  Prebuilder(const DeviceInfo &info, const KernelCache &cache, std::optional<uint64_t> threads)
      : info(info), cache(cache), threads(threads) {}

  [[nodiscard]] bool isEnabled() const { return cache.enabled() && threads != 0U; }

  /// For a kernel that is needed and not in the cache. `bytes` are the image's.
  void startFor(const Image &image, std::span<const char> bytes, const Kernel &kernel);
  /// For any other kernel that is needed. Costs next to nothing unless the program runs.
  void noteUse(const Image &image, const Kernel &kernel);
  /// False if nobody took the order.
  bool orderVersion(const Image &image, std::span<const char> bytes, const Kernel &kernel,
                    std::span<const FixedParameter> fixed);
  /// Ends the program, and waits a little for it to give back its memory on the device.
  void stop();

private:
  void start(const Image &image, std::span<const char> bytes);
  /// False once the program has ended.
  bool send(const Image &image, const Kernel &kernel, std::span<const FixedParameter> fixed = {});
  void disconnect();

  const DeviceInfo &info;
  const KernelCache &cache;
  const std::optional<uint64_t> threads;

  std::mutex mutex;
  int socket = -1;
  const Image *served = nullptr;
};

} // namespace ompspirv
