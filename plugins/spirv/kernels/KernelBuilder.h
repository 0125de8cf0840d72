#pragma once

#include "core/Device.h"

namespace ompspirv {

struct BuiltKernel {
  const Variant *variant = nullptr;
  std::unique_ptr<DriverProgram> program;
};

/// Picks the variant that suits the device, and takes its program from the cache or builds it.
BuiltKernel buildKernel(Device &device, const Image &image, const Kernel &kernel);

/// The same, but its program is null if it would have to be built.
BuiltKernel loadKernelAtHand(Device &device, const Image &image, const Kernel &kernel);

/// Builds it only for the cache. Threads do this side by side, within one `DriverSection`.
/// With fixed parameters, it builds the version that has them as constants.
void putInCache(Device &device, const Image &image, const Kernel &kernel,
                std::span<const FixedParameter> fixed);

/// Null unless the cache has that version.
std::unique_ptr<DriverProgram> loadVersion(Device &device, const Image &image, const Kernel &kernel,
                                           const Variant &variant,
                                           std::span<const FixedParameter> fixed);

} // namespace ompspirv
