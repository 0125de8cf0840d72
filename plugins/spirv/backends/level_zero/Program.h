#pragma once

#include "backends/Backend.h"
#include "backends/level_zero/Api.h"

#include <mutex>

namespace ompspirv::level_zero {

class LevelZeroProgram final : public DriverProgram {
public:
  LevelZeroProgram(const LevelZeroTarget &target, ze_module_format_t format, KernelCode code);

  [[nodiscard]] std::string binary() const override;
  [[nodiscard]] ThreadResources resources() const override { return {.spillBytes = spillBytes}; }

  /// These are the kernel object's state, so the result must be held until it is appended.
  [[nodiscard]] std::unique_lock<std::mutex> configure(const Grid &grid,
                                                       std::span<const uint64_t> arguments);
  [[nodiscard]] ze_kernel_handle_t handle() const { return kernel.get(); }

private:
  /// Destroys the log.
  [[nodiscard]] std::string takeText(ze_module_build_log_handle_t log) const;
  void readLimits();

  const LevelZeroTarget &target;
  const LevelZeroApi &api;
  std::unique_ptr<_ze_module_handle_t, decltype(&zeModuleDestroy)> module;
  std::unique_ptr<_ze_kernel_handle_t, decltype(&zeKernelDestroy)> kernel;
  std::mutex mutex;
  uint32_t groupSize = 0;
  uint32_t spillBytes = 0;
};

} // namespace ompspirv::level_zero
