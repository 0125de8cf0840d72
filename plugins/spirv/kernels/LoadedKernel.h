#pragma once

#include "kernels/CrashWatch.h"
#include "kernels/Geometry.h"
#include "kernels/Specialiser.h"

#include <atomic>
#include <mutex>

namespace ompspirv {

class LoadedImage;

/// A kernel of an image on one device. It is built at its first launch.
class LoadedKernel {
public:
  LoadedKernel(LoadedImage &image, const Kernel &kernel);

  void ensureBuilt();
  void launch(Queue &queue, tgt_rtl_launch &request);
  /// See `__tgt_rtl_get_host_arguments`.
  [[nodiscard]] uint64_t hostArguments() const;
  /// These are for a kernel that is built. See their functions in rtl.h.
  [[nodiscard]] tgt_rtl_kernel_info info() const;
  [[nodiscard]] tgt_rtl_kernel_description description() const;
  [[nodiscard]] std::optional<uint64_t> latestPointer(uint32_t parameter) const;
  [[nodiscard]] bool talksToHost() const;
  [[nodiscard]] std::optional<uint64_t> addressArguments();
  [[nodiscard]] uint64_t readOnlyArguments();

private:
  void enqueue(Queue &queue, const tgt_rtl_launch &request, const Geometry &geometry,
               uint64_t earlierGroups);

  LoadedImage &image;
  const Kernel &kernel;
  const std::string label;
  std::vector<uint32_t> parameterBytes;

  std::mutex buildMutex;
  std::atomic<bool> isBuilt = false;
  BuiltKernel built;
  GeometryLimits limits;
  std::optional<Specialiser> specialiser;
  std::optional<CrashWatch> crashWatch;

  std::once_flag addressesSought;
  std::optional<uint64_t> addresses;
  std::once_flag readOnlySought;
  uint64_t readOnly = 0;
};

} // namespace ompspirv
