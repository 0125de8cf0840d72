#pragma once

#include "backends/module_api/Context.h"

namespace ompspirv::module_api {

class ModuleProgram final : public DriverProgram {
public:
  ModuleProgram(ModuleContext &context, KernelCode binary);

  [[nodiscard]] std::string binary() const override { return code; }
  [[nodiscard]] ThreadResources resources() const override { return ofThread; }
  /// The result points into `addresses`, which this fills with those of the arguments.
  [[nodiscard]] LaunchParameters describeLaunch(const Grid &grid,
                                                std::span<const uint64_t> arguments,
                                                std::vector<void *> &addresses) const;

private:
  struct Unloader {
    ModuleContext *context;
    void operator()(ModuleHandle module) const noexcept;
  };

  void readLimits(const ModuleContext &context);

  /// The driver may load a module lazily, from these bytes.
  const std::string code;
  std::unique_ptr<OpaqueModule, Unloader> module;
  FunctionHandle function = nullptr;
  ThreadResources ofThread;
};

} // namespace ompspirv::module_api
