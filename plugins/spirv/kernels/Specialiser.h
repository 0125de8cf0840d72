#pragma once

#include "kernels/Contest.h"
#include "kernels/KernelBuilder.h"

#include <chrono>
#include <deque>
#include <mutex>

namespace ompspirv {

class LoadedImage;

/// Finds the whole numbers that stay the same over a kernel's launches, and has a version built in
/// which they are constants. Its divisions become multiplications, and its short loops unroll.
///
/// No launch waits for that: `spirv-prebuild` puts the version in the cache, and this looks there
/// now and then. A version runs in the same groups as the general kernel, so it gives the same
/// bits. It stays in use only if it proves faster.
class Specialiser {
public:
  Specialiser(LoadedImage &image, const Kernel &kernel, const BuiltKernel &general);

  struct Choice {
    DriverProgram &program;
    LaunchTimes *times = nullptr;           ///< For the launch to fill, unless null.
    std::unique_lock<std::mutex> lock = {}; ///< Held meanwhile.
  };

  [[nodiscard]] Choice choose(std::span<const uint64_t> parameters);

private:
  using Clock = std::chrono::steady_clock;

  struct Version {
    std::vector<FixedParameter> fixed;
    std::unique_ptr<DriverProgram> program;
    std::optional<bool> isFaster;
    Contest contest = {};
  };

  void watch(std::span<const uint64_t> parameters);
  void seekVersion(Clock::duration age);

  LoadedImage &image;
  const Kernel &kernel;
  const BuiltKernel &general;

  std::mutex mutex;
  std::deque<Version> versions;
  /// The parameters that have never changed. Each change drops one, so there are few versions.
  std::vector<FixedParameter> steady;
  uint64_t steadyLaunches = 0;
  Clock::time_point steadySince;
  Clock::time_point lastLaunch;
  Clock::duration longestPause{};
  Clock::duration ageAtNextLook{};
  bool isOrdered = false;
};

} // namespace ompspirv
