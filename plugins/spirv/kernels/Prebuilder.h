#pragma once

#include "backends/Backend.h"
#include "kernels/KernelCache.h"

#include <mutex>

namespace ompspirv {

/// Has the program `spirv-prebuild` put kernels in the cache before they are needed, on idle cores.
///
/// Threads of this process could not do that safely: a driver's compiler cannot be stopped at
/// `exit`, and may need the dynamic loader's lock while the program's thread holds it. Nothing here
/// fails, since each kernel is built anyway when it is needed.
class Prebuilder {
public:
  /// The program finds the image and its socket under these descriptors. Each message is the
  /// number of a kernel that is needed, as a `uint32_t`.
  static constexpr int imageDescriptor = 3;
  static constexpr int socketDescriptor = 4;

  /// With no number of threads, it takes as many as there are idle cores.
  Prebuilder(const DeviceInfo &info, const KernelCache &cache, std::optional<uint64_t> threads)
      : info(info), cache(cache), threads(threads) {}

  /// For a kernel that is needed and not in the cache. `bytes` are the image's.
  void startFor(const Image &image, std::span<const char> bytes, const Kernel &kernel);
  /// For any other kernel that is needed. Costs next to nothing unless the program runs.
  void noteUse(const Image &image, const Kernel &kernel);
  /// Ends the program, and waits a little for it to give back its memory on the device.
  void stop();

private:
  /// False once the program has ended.
  bool send(const Image &image, const Kernel &kernel);
  void disconnect();

  const DeviceInfo &info;
  const KernelCache &cache;
  const std::optional<uint64_t> threads;

  std::mutex mutex;
  int socket = -1;
  const Image *served = nullptr;
};

} // namespace ompspirv
