#pragma once

#include "kernels/KernelBuilder.h"

#include <chrono>
#include <mutex>

namespace ompspirv {

class LoadedImage;

/// Finds the whole numbers that stay the same over a kernel's launches, and has a version built in
/// which they are constants. Its divisions become multiplications, and its short loops unroll.
///
/// No launch waits for that: `spirv-prebuild` puts the version in the cache, and this looks there
/// now and then. A version runs in the same groups as the general kernel, so it gives the same bits.
class Specialiser {
public:
  Specialiser(LoadedImage &image, const Kernel &kernel, const BuiltKernel &general);

  /// The program that should take a launch with these parameters.
  [[nodiscard]] DriverProgram &programFor(std::span<const uint64_t> parameters);

private:
  using Clock = std::chrono::steady_clock;

  struct Version {
    std::vector<FixedParameter> fixed;
    std::unique_ptr<DriverProgram> program;
    bool isUsable = false;
  };

  void watch(std::span<const uint64_t> parameters);
  void seekVersion(Clock::duration age);

  LoadedImage &image;
  const Kernel &kernel;
  const BuiltKernel &general;

  std::mutex mutex;
  std::vector<Version> versions;
  /// The parameters that have never changed. Each change drops one, so there are few versions.
  std::vector<FixedParameter> steady;
  uint64_t steadyLaunches = 0;
  Clock::time_point steadySince;
  Clock::duration ageAtNextLook{};
  bool isOrdered = false;
};

} // namespace ompspirv
